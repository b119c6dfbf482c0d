"""Runs one of the networks on ONNX Runtime. The Triton that pip installs has no backend but Python."""

import json
from typing import Any

from vartalaap_engine.contract import Tensors
from vartalaap_engine.onnx_session import open_session
from vartalaap_engine.triton_tensors import answer, require_numpy_1


class TritonPythonModel:
    def initialize(self, args: dict[str, str]) -> None:
        require_numpy_1()
        parameters = json.loads(args["model_config"])["parameters"]
        self._session = open_session(
            parameters["graph"]["string_value"], int(parameters["threads"]["string_value"])
        )
        self._output_names = [output.name for output in self._session.get_outputs()]

    def execute(self, requests: list[Any]) -> list[Any]:
        return answer(requests, self._run)

    def _run(self, batch: Tensors) -> Tensors:
        return dict(zip(self._output_names, self._session.run(None, batch), strict=True))
