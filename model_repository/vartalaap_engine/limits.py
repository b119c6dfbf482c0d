"""The most that a network is asked to do in one call. A GPU's engines are built for this much."""

from typing import NamedTuple

import numpy as np

from vartalaap_engine.contract import ACOUSTIC, CONTEXT_STEPS, DURATIONS, VOCODER, Model, Tensor, Tensors

MAX_ROWS = {DURATIONS.name: 32, ACOUSTIC.name: 16, VOCODER.name: 64}

# With the padding at each end.
MAX_PHONEMES = 512
# 154 s: the longest chunk in the slowest voice at the lowest speed, and some to spare.
MAX_FRAMES = 6144
# Without the context on each side.
MAX_WINDOW_STEPS = 256
CONTEXT = 2 * CONTEXT_STEPS

# The long tensors, which stay on a GPU between networks. `tts` works on all others with numpy.
ON_DEVICE = frozenset({"encodings", "features"})


class Profile(NamedTuple):
    """A range of lengths along a network's varying axis, and the batch that it is tuned for."""

    lengths: range
    usual_rows: int
    usual_length: int


# The first of each pair decides how soon speech starts. None overlap, so Triton has no choice to make.
PROFILES = {
    DURATIONS.name: (Profile(range(1, 129), 4, 64), Profile(range(129, MAX_PHONEMES + 1), 4, 256)),
    ACOUSTIC.name: (Profile(range(1, 385), 4, 192), Profile(range(385, MAX_FRAMES + 1), 4, 768)),
    VOCODER.name: (
        Profile(range(CONTEXT + 1, CONTEXT + 49), 4, CONTEXT + 36),
        Profile(range(CONTEXT + 49, CONTEXT + MAX_WINDOW_STEPS + 1), 16, CONTEXT + 128),
    ),
}


def shape_of(tensor: Tensor, rows: int, length: int) -> tuple[int, ...]:
    return rows, *(length if isinstance(size, str) else size for size in tensor.shape)


def blank_inputs(model: Model, rows: int, length: int) -> Tensors:
    """Ones, which every input can take. A `length` or `hurry` of zero would index out of bounds."""
    return {
        name: np.ones(shape_of(tensor, rows, length), tensor.dtype) for name, tensor in model.inputs.items()
    }
