"""What `tts` does differently on a GPU: the long tensors stay there from one network to the next."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
import triton_python_backend_utils as pb
from torch.utils.dlpack import from_dlpack

from vartalaap_engine.limits import ON_DEVICE


class DeviceMemory:
    def __init__(self, device: str) -> None:
        self._device = torch.device(device)
        kind = pb.TRITONSERVER_MEMORY_GPU if self._device.type == "cuda" else pb.TRITONSERVER_MEMORY_CPU
        self.preferred = pb.PreferredMemory(kind, 0)
        # Each instance of `tts` only slices, and has one core to do it on.
        torch.set_num_threads(1)

    def stack(self, rows: Sequence[Any]) -> Any:
        return torch.stack(list(rows)) if isinstance(rows[0], torch.Tensor) else np.stack(rows)

    def to_triton(self, tensors: Mapping[str, Any]) -> list[Any]:
        return from_torch({name: torch.as_tensor(tensor) for name, tensor in tensors.items()})

    def from_triton(self, tensors: Iterable[Any]) -> dict[str, Any]:
        """Copies, as Triton reuses its memory once the views of it are gone."""
        views = to_torch(tensors)
        long = {name: views[name].to(self._device, copy=True) for name in views.keys() & ON_DEVICE}
        # Every network has a small output. Fetching it last waits for the copies above.
        return long | {name: views[name].to("cpu", copy=True).numpy() for name in views.keys() - ON_DEVICE}


def to_torch(tensors: Iterable[Any]) -> dict[str, torch.Tensor]:
    """Views of Triton's own memory, which may be the host's or the GPU's."""
    return {tensor.name(): from_dlpack(tensor.to_dlpack()) for tensor in tensors}


def from_torch(tensors: Mapping[str, torch.Tensor]) -> list[Any]:
    # Given a tensor and not a capsule, Triton waits for the kernels that are still writing it.
    return [pb.Tensor.from_dlpack(name, tensor.contiguous()) for name, tensor in tensors.items()]
