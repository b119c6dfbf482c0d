"""The peers, each in a process of its own, to be heard like our own server."""

import pickle
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from scipy.signal import resample_poly

from perf.listening import Heard, judge
from perf.texts import Line
from vartalaap.downloads import weights_file
from vartalaap.settings import Settings
from vartalaap.text.script import prepare
from vartalaap.voices.voice import load_voices
from vartalaap_engine.contract import SAMPLE_RATE

HERE = Path(__file__).parent
PIPER_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"

Listen = Callable[[Line], Heard]


@contextmanager
def kokoro_onnx(settings: Settings) -> Iterator[Listen]:
    """Gets the same weights, voice and phonemes. Its time leaves out making the phonemes; ours does not."""
    voices = load_voices(settings)

    def job(line: Line) -> tuple[list[str], bytes]:
        voice = voices[line.voice]
        chunks = prepare(line.text, voice.recipe.language).chunks
        # Hindi has a full stop inside some words, but never before a space.
        return re.split(r"(?<=[.!?]) ", " ".join(chunk.phonemes for chunk in chunks)), voice.table.tobytes()

    with _running("kokoro-onnx", weights_file(settings)) as hear:
        yield lambda line: hear(job(line))


@contextmanager
def piper() -> Iterator[Listen]:
    """Gets the text, and speaks English only."""
    model, _ = (hf_hub_download("rhasspy/piper-voices", PIPER_VOICE + suffix) for suffix in ("", ".json"))
    with _running("Piper", Path(model)) as hear:
        yield lambda line: hear([line.text])


@contextmanager
def _running(peer: str, model: Path) -> Iterator[Callable[[object], Heard]]:
    command = [HERE.parents[1] / ".venv-peers" / "bin" / "python", HERE / "speak.py", peer, model]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def hear(job: object) -> Heard:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            return judge(
                (at, resample_poly(np.frombuffer(data, np.float32), SAMPLE_RATE, rate))
                for at, data, rate in pickle.load(process.stdout)
            )

        yield hear
