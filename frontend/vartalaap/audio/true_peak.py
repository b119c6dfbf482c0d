"""The peaks of the waveform between its samples, which a converter or a resampler will bring out."""

import numpy as np

from vartalaap.audio.blocks import BLOCK, Blocks, PerBlock, highest_of, peaks

OVERSAMPLING = 3
REACH = 16  # samples on each side that a point between samples is interpolated from

# From a block with `REACH` samples on each side to the points between its samples: a Kaiser-windowed sinc.
# In doubles, because a product rounds differently by its shape, which depends on how the audio was cut.
_SPAN = np.arange(-REACH, BLOCK + REACH)
_POINTS = np.add.outer(np.arange(BLOCK), np.arange(1, OVERSAMPLING) / OVERSAMPLING).ravel()
_DISTANCE = _POINTS - _SPAN[:, None]
_WINDOW = np.interp(_DISTANCE, np.linspace(-REACH, REACH, 257), np.kaiser(257, beta=5))
_INTERPOLATOR = np.sinc(_DISTANCE.clip(-REACH, REACH)) * _WINDOW
# OpenBLAS gives larger products to threads, which then spin on every core.
_ROWS_AT_ONCE = 2**18 // _INTERPOLATOR.size

_BEND = np.array([1, -2, 1], dtype=np.float32)
# The waveform strays from a straight line between two samples by at most this many times its sharpest bend
# nearby: the interpolator less that line, summed twice, is what it does to second differences.
_LINE = np.maximum(1 - np.abs(_DISTANCE), 0)
_BULGE = float(np.abs((_INTERPOLATOR - _LINE).cumsum(axis=0).cumsum(axis=0)).sum(axis=0).max())
# Likewise between the oversampled points, for the worst tone: one at the top of the band, whose bend is 4.
_UNSEEN = float(1 - np.cos(np.pi / 2 / OVERSAMPLING)) / 4


def true_peaks(blocks: Blocks, above: float) -> PerBlock:
    """For all but the first and last block. Only where a peak could be `above` is it searched for."""
    samples = blocks.ravel()
    highest = peaks(blocks)
    bends = peaks(np.correlate(samples, _BEND, "same").reshape(blocks.shape))
    margin = _UNSEEN * bends[1:-1]
    (suspects,) = (highest_of(3, highest) + _BULGE * highest_of(3, bends) + margin > above).nonzero()
    for start in range(0, len(suspects), _ROWS_AT_ONCE):
        rows = suspects[start : start + _ROWS_AT_ONCE] + 1
        between = samples.take(rows[:, None] * BLOCK + _SPAN) @ _INTERPOLATOR
        highest[rows] = np.maximum(highest[rows], peaks(between))
    found: PerBlock = highest[1:-1] + margin
    return found
