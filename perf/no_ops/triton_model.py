"""A no-op network as a model of Triton's Python backend."""

import json
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from perf.no_ops import networks
from tests.audio.signals import babble
from vartalaap_engine.contract import Tensors
from vartalaap_engine.triton_tensors import answer


class TritonPythonModel:
    def initialize(self, args: dict[str, str]) -> None:
        self._network = getattr(networks, args["model_name"])
        if self._network is networks.vocoder:
            brake = Path(json.loads(args["model_config"])["parameters"]["brake"]["string_value"])
            # Silence would spare post-FX much of its work.
            self._network = partial(_vocoder, sound=babble(seconds=5), brake=brake)

    def execute(self, requests: list[Any]) -> list[Any]:
        return answer(requests, self._network)


def _vocoder(batch: Tensors, sound: np.ndarray, brake: Path) -> Tensors:
    started = time.monotonic()
    with suppress(FileNotFoundError):
        while time.monotonic() < started + float(brake.read_text()):
            time.sleep(0.01)
    return networks.vocoder(batch, sound)
