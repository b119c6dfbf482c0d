"""Runs one of the networks on ONNX Runtime. The Triton that pip installs has no backend but Python."""

import json
from typing import Any

from vartalaap_engine.contract import VOCODER, Tensors
from vartalaap_engine.onnx_session import open_session
from vartalaap_engine.triton_tensors import answer, require_numpy_1
from vartalaap_engine.window_parts import in_parts


class TritonPythonModel:
    def initialize(self, args: dict[str, str]) -> None:
        require_numpy_1()
        parameters = json.loads(args["model_config"])["parameters"]
        graph, threads, parts = (parameters[name]["string_value"] for name in ("graph", "threads", "parts"))
        self._session = open_session(graph, int(threads))
        self._network = in_parts(self._run, int(parts)) if int(parts) > 1 else self._run
        # The other networks are quantised with a scale for each run, so company would change their sound.
        self._merges = args["model_name"] == VOCODER.name
        self._output_names = [output.name for output in self._session.get_outputs()]

    def execute(self, requests: list[Any]) -> list[Any]:
        if self._merges:
            return answer(requests, self._network)
        return [response for request in requests for response in answer([request], self._network)]

    def _run(self, batch: Tensors) -> Tensors:
        return dict(zip(self._output_names, self._session.run(None, batch), strict=True))
