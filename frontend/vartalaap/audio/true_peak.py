"""The peaks of the waveform between its samples, which a converter or a resampler will bring out."""

import numpy as np

from vartalaap.audio.blocks import BLOCK, Blocks, PerBlock, highest_of, peaks

OVERSAMPLING = 3
REACH = 16  # samples on each side that a point between samples is interpolated from

# Takes a block with `REACH` samples on each side to that block oversampled: a sinc under a Kaiser window.
_SPAN = np.arange(-REACH, BLOCK + REACH)
_DISTANCE = np.arange(BLOCK * OVERSAMPLING) / OVERSAMPLING - _SPAN[:, None]
_WINDOW = np.interp(_DISTANCE, np.linspace(-REACH, REACH, 257), np.kaiser(257, beta=5))
_INTERPOLATOR = (np.sinc(_DISTANCE.clip(-REACH, REACH)) * _WINDOW).astype(np.float32)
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
    """For all but the first and last block. A peak that is surely not `above` is only given as less."""
    samples = blocks.ravel()
    bends = peaks(np.correlate(samples, _BEND, "same").reshape(blocks.shape))
    margin = _UNSEEN * bends[1:-1]
    bound = highest_of(3, peaks(blocks)) + _BULGE * highest_of(3, bends) + margin
    (suspects,) = (bound > above).nonzero()
    found = np.zeros(len(bound))
    for start in range(0, len(suspects), _ROWS_AT_ONCE):
        rows = suspects[start : start + _ROWS_AT_ONCE]
        found[rows] = peaks(samples.take((rows[:, None] + 1) * BLOCK + _SPAN) @ _INTERPOLATOR)
    found += margin
    return found
