"""Reaches the networks from inside Triton, with one call for a whole batch."""

from collections.abc import Sequence
from typing import Any

import triton_python_backend_utils as pb

from vartalaap_engine.batching import batch_of, rows_of
from vartalaap_engine.contract import Model, Tensors
from vartalaap_engine.triton_tensors import HostMemory


class TritonNetworks:
    def __init__(self, device: str | None) -> None:
        """With a `device`, the long tensors stay on it from one network to the next."""
        self._memory: Any = HostMemory()
        if device:
            # It imports torch.
            from vartalaap_engine.device_memory import DeviceMemory

            self._memory = DeviceMemory(device)

    def infer(self, model: Model, rows: Sequence[Tensors]) -> list[Tensors]:
        response = pb.InferenceRequest(
            model_name=model.name,
            requested_output_names=list(model.outputs),
            inputs=self._memory.to_triton(batch_of(model, rows, self._memory.stack)),
            preferred_memory=self._memory.preferred,
        ).exec()
        if response.has_error():
            raise RuntimeError(f"{model.name}: {response.error().message()}")
        return rows_of(self._memory.from_triton(response.output_tensors()))
