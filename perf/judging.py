"""Calls the judges, which live in an environment of their own."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.io import wavfile

from vartalaap_engine.contract import SAMPLE_RATE

ROOT = Path(__file__).parents[1]
JUDGES_PYTHON = ROOT / ".venv-judges" / "bin" / "python"


def ask_judge(clips: Sequence[NDArray[np.float32]], *arguments: str) -> list[Any]:
    """For example `ask_judge(clips, "mos")`, or `ask_judge(clips, "transcribe", "--language", "hi")`."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.wav") for number in range(len(clips))]
        for file, clip in zip(files, clips, strict=True):
            wavfile.write(file, SAMPLE_RATE, np.rint(clip.clip(-1, 1) * 32767).astype(np.int16))
        command = [JUDGES_PYTHON, "-m", "perf.judges", *arguments, *files]
        return list(json.loads(subprocess.check_output(command, cwd=ROOT)))
