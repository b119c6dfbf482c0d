"""A training step is a thousand small kernels, which Python launches more slowly than a GPU runs them."""

from collections.abc import Callable

import torch

from vartalaap_export.distil.course import Crops


class Replayed:
    """Records a step as a CUDA graph. The rate is part of the recording, so each new one needs another."""

    def __init__(self, step: Callable[[Crops, float], None]) -> None:
        self._step = step
        self._rate: float | None = None
        self._graph: torch.cuda.CUDAGraph | None = None
        self._batch: tuple[torch.Tensor, ...] = ()
        # Nothing can be recorded on the default stream.
        torch.cuda.synchronize()
        torch.cuda.set_stream(torch.cuda.Stream())  # type: ignore[no-untyped-call]

    def __call__(self, batch: Crops, rate: float) -> None:
        if rate != self._rate:
            # This also sets up all that cannot be recorded, such as compilation.
            self._step(batch, rate)
            self._rate, self._graph = rate, None
            return
        if self._graph is None:
            self._graph, self._batch = torch.cuda.CUDAGraph(), batch
            with torch.cuda.graph(self._graph, stream=torch.cuda.current_stream()):
                self._step(batch, rate)
        for recorded, new in zip(self._batch, batch, strict=True):
            recorded.copy_(new)
        self._graph.replay()
