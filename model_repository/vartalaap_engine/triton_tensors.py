"""Between numpy's arrays and the tensors of Triton's Python backend."""

from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import triton_python_backend_utils as pb

from vartalaap_engine.contract import Tensors

# Of numpy's arrays or torch's tensors.
Batch = Mapping[str, Any]


def require_numpy_1() -> None:
    if not np.__version__.startswith("1."):
        raise RuntimeError(f"Triton corrupts tensors under numpy {np.__version__}: pip install 'numpy<2'")


def from_triton(tensors: Iterable[Any]) -> Tensors:
    return {tensor.name(): tensor.as_numpy() for tensor in tensors}


def to_triton(tensors: Tensors) -> list[Any]:
    return [pb.Tensor(name, np.ascontiguousarray(array)) for name, array in tensors.items()]


def answer(
    requests: list[Any],
    network: Callable[[Batch], Batch],
    read: Callable[[Any], Batch] = from_triton,
    join: Callable[[list[Any]], Any] = np.concatenate,
    write: Callable[[Batch], list[Any]] = to_triton,
) -> list[Any]:
    """The dynamic batcher hands over only requests of equal shapes, which run as one batch."""
    calls = [read(request.inputs()) for request in requests]
    batch = calls[0]
    if len(calls) > 1:
        batch = {name: join([call[name] for call in calls]) for name in batch}
    outputs = network(batch)
    edges = accumulate((len(next(iter(call.values()))) for call in calls), initial=0)
    return [
        pb.InferenceResponse(write({name: output[start:stop] for name, output in outputs.items()}))
        for start, stop in pairwise(edges)
    ]


class HostMemory:
    """Keeps every tensor in numpy."""

    stack = staticmethod(np.stack)
    from_triton = staticmethod(from_triton)
    to_triton = staticmethod(to_triton)

    def __init__(self) -> None:
        # Triton fills in `pb` only after it has imported the model.
        self.preferred = pb.PreferredMemory(pb.TRITONSERVER_MEMORY_CPU, 0)
