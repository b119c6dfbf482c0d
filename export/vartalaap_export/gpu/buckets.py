"""Runs a network at a few fixed sizes, each of which a GPU replays as one CUDA graph.

A call is a thousand small kernels, and launching them from Python would take longer than running them.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from vartalaap_engine.contract import ACOUSTIC, DURATIONS, FRAME_STEPS, STEP_SAMPLES, VOCODER, Model
from vartalaap_engine.limits import CONTEXT, MAX_ROWS, PROFILES, shape_of

Batch = Mapping[str, Tensor]

# How much longer a network's outputs get for each further position of its input.
GROWTH = {DURATIONS.name: 1, ACOUSTIC.name: FRAME_STEPS, VOCODER.name: STEP_SAMPLES}
# Rows times length. Larger calls are rare, and their graphs would hold much memory.
LARGEST_GRAPH = 8192


class Size(NamedTuple):
    rows: int
    length: int


class Recording(NamedTuple):
    graph: torch.cuda.CUDAGraph
    inputs: Batch
    outputs: Batch


def bucket_sizes(model: Model) -> list[Size]:
    """Rows double, and lengths grow by up to half. The first to hold a batch is the smallest that does."""
    context = CONTEXT if model is VOCODER else 0
    most_rows, (first, last) = MAX_ROWS[model.name], PROFILES[model.name]
    longest = last.lengths[-1]
    rows = {min(1 << power, most_rows) for power in range(most_rows.bit_length() + 1)}
    steps = (base << power for power in range(longest.bit_length()) for base in (8, 12))
    lengths = {first.usual_length, *(min(context + step, longest) for step in steps)}
    return sorted(Size(count, length) for count in rows for length in lengths)


class Bucketed:
    def __init__(self, model: Model, network: nn.Module, device: torch.device) -> None:
        self._model = model
        self._network = network.to(device)
        self._device = device
        self._sizes = bucket_sizes(model)
        self._recordings: dict[Size, Recording] = {}
        if device.type == "cuda":
            # One runs at a time, so they share their working memory. The largest goes first and sizes it.
            pool, stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream()  # type: ignore[no-untyped-call]
            torch.cuda.synchronize()
            for size in sorted(self._sizes, key=lambda size: -size.rows * size.length):
                if size.rows * size.length <= LARGEST_GRAPH:
                    self._recordings[size] = self._record(size, pool, stream)

    def __call__(self, batch: Batch) -> Batch:
        """`batch` may be on any device. The outputs are the caller's to keep."""
        rows, length = batch[next(iter(self._model.inputs))].shape[:2]
        size = next(size for size in self._sizes if size.rows >= rows and size.length >= length)
        if recording := self._recordings.get(size):
            _fill(recording.inputs, batch)
            recording.graph.replay()
            outputs = recording.outputs
        else:
            outputs = run_named(self._model, self._network, _fill(self._blank(size), batch))

        surplus = (size.length - length) * GROWTH[self._model.name]
        kept = {}
        for name, output in outputs.items():
            varies = isinstance(self._model.outputs[name].shape[0], str)
            real = output[:rows, : output.shape[1] - surplus * varies]
            kept[name] = real.clone(memory_format=torch.contiguous_format)
        return kept

    def _blank(self, size: Size) -> Batch:
        return {
            name: torch.ones(
                shape_of(tensor, *size), dtype=getattr(torch, tensor.dtype.__name__), device=self._device
            )
            for name, tensor in self._model.inputs.items()
        }

    def _record(self, size: Size, pool: Any, stream: torch.cuda.Stream) -> Recording:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.stream(stream):
            inputs = self._blank(size)
            # cuDNN and cuBLAS set themselves up on a first run, which cannot be recorded.
            run_named(self._model, self._network, inputs)
        # The mode lets Triton's own threads use the GPU meanwhile.
        with torch.cuda.graph(graph, pool, stream, capture_error_mode="thread_local"):
            outputs = run_named(self._model, self._network, inputs)
        return Recording(graph, inputs, outputs)


@torch.no_grad()
def run_named(model: Model, network: nn.Module, inputs: Batch) -> Batch:
    outputs = network(*(inputs[name] for name in model.inputs))
    return dict(zip(model.outputs, [outputs] if isinstance(outputs, Tensor) else outputs, strict=True))


def _fill(buffers: Batch, batch: Batch) -> Batch:
    """The rest is ones, which every input can take, and never what an earlier call left."""
    for name, tensor in batch.items():
        buffers[name].fill_(1)[: tensor.shape[0], : tensor.shape[1]].copy_(tensor)
    return buffers
