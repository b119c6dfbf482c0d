"""Runs one of the networks on ONNX Runtime. The Triton that pip installs has no backend but Python."""

import json
from typing import Any

from vartalaap_engine.contract import VOCODER, Tensors
from vartalaap_engine.onnx_session import open_session
from vartalaap_engine.triton_tensors import answer, require_numpy_1


class TritonPythonModel:
    def initialize(self, args: dict[str, str]) -> None:
        require_numpy_1()
        parameters = json.loads(args["model_config"])["parameters"]
        self._session = open_session(
            parameters["graph"]["string_value"], int(parameters["threads"]["string_value"])
        )
        # The other networks are quantised with a scale for each run, so company would change their sound.
        self._merges = args["model_name"] == VOCODER.name
        self._output_names = [output.name for output in self._session.get_outputs()]

    def execute(self, requests: list[Any]) -> list[Any]:
        if self._merges:
            return answer(requests, self._run)
        return [response for request in requests for response in answer([request], self._run)]

    def _run(self, batch: Tensors) -> Tensors:
        return dict(zip(self._output_names, self._session.run(None, batch), strict=True))
