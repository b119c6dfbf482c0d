"""A no-op network as a model of Triton's Python backend."""

from functools import partial
from typing import Any

from perf.no_ops import networks
from tests.audio.signals import babble
from vartalaap_engine.triton_tensors import answer


class TritonPythonModel:
    def initialize(self, args: dict[str, str]) -> None:
        self._network = getattr(networks, args["model_name"])
        if self._network is networks.vocoder:
            # Silence would spare post-FX much of its work.
            self._network = partial(networks.vocoder, sound=babble(seconds=5))

    def execute(self, requests: list[Any]) -> list[Any]:
        return answer(requests, self._network)
