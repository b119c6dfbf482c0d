"""The output chain decides its gains a millisecond at a time, on audio cut into rows of that length."""

import numpy as np
from numpy.typing import NDArray

from vartalaap_engine.contract import SAMPLE_RATE

Samples = NDArray[np.float32]
Blocks = NDArray[np.float32]  # shape (n, BLOCK)
PerBlock = NDArray[np.float64]  # shape (n,)

BLOCKS_PER_SECOND = 1000
BLOCK = SAMPLE_RATE // BLOCKS_PER_SECOND

_FALL_AND_RISE = np.linspace([1, 0], [0, 1], BLOCK, endpoint=False, axis=1, dtype=np.float32)


def amplitude(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def powers(blocks: Blocks) -> PerBlock:
    squares: Samples = np.einsum("ij,ij->i", blocks, blocks)
    return squares.astype(np.float64) / BLOCK


def peaks(blocks: Blocks) -> PerBlock:
    # Several times faster than `max(axis=1)`, which numpy does a short row at a time.
    highest: Samples = np.abs(blocks.T, order="C").max(axis=0)
    return highest.astype(np.float64)


def highest_of(count: int, values: PerBlock) -> PerBlock:
    """The highest of every `count` values in a row."""
    for _ in range(count - 1):
        values = np.maximum(values[:-1], values[1:])
    return values


def ramp(edges: PerBlock) -> Blocks:
    """A gain for each sample, in straight lines through the gains at the n + 1 edges of n blocks."""
    return np.array([edges[:-1], edges[1:]], dtype=np.float32).T @ _FALL_AND_RISE
