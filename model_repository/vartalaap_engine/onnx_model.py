"""Runs one of the networks on ONNX Runtime. The Triton that pip installs has no backend but Python."""

import json
from itertools import pairwise
from typing import Any

import numpy as np
import triton_python_backend_utils as pb

from vartalaap_engine.onnx_session import open_session
from vartalaap_engine.triton_tensors import from_triton, require_numpy_1, to_triton


class TritonPythonModel:
    def initialize(self, args: dict[str, str]) -> None:
        require_numpy_1()
        parameters = json.loads(args["model_config"])["parameters"]
        self._session = open_session(
            parameters["graph"]["string_value"], int(parameters["threads"]["string_value"])
        )
        self._output_names = [output.name for output in self._session.get_outputs()]

    def execute(self, requests: list[Any]) -> list[Any]:
        """The dynamic batcher hands over only requests of equal shapes, which run as one batch."""
        calls = [from_triton(request.inputs()) for request in requests]
        batch = {name: np.concatenate([call[name] for call in calls]) for name in calls[0]}
        outputs = dict(zip(self._output_names, self._session.run(None, batch), strict=True))
        edges = np.cumsum([0, *(len(next(iter(call.values()))) for call in calls)])
        return [
            pb.InferenceResponse(to_triton({name: output[start:stop] for name, output in outputs.items()}))
            for start, stop in pairwise(edges)
        ]
