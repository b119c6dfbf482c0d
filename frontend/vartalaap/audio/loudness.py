"""Loudness as ITU-R BS.1770 defines it: K-weighted power in overlapping windows, with the pauses left out."""

import math

import numpy as np

from vartalaap.audio.blocks import BLOCKS_PER_SECOND, PerBlock
from vartalaap.audio.filters import high_pass, high_shelf, in_series

# The standard gives coefficients for 48 kHz only; these two biquads follow its curve at our rate.
K_WEIGHTING = in_series(high_shelf(1500, q=math.sqrt(0.5), decibels=4), high_pass(38, q=0.5))
HOP = BLOCKS_PER_SECOND // 10
HOPS_PER_WINDOW = 4
SILENCE_LUFS = -70.0
RELATIVE_GATE = 0.1
_OFFSET = -0.691


def lufs(power: float) -> float:
    return _OFFSET + 10 * math.log10(power)


def power_at(loudness: float) -> float:
    return float(10 ** ((loudness - _OFFSET) / 10))


def integrated_loudness(weighted_powers: PerBlock) -> float:
    windows = _windows(weighted_powers)
    audible = windows[windows > power_at(SILENCE_LUFS)]
    if not len(audible):
        return SILENCE_LUFS
    return lufs(audible[audible > RELATIVE_GATE * audible.mean()].mean())


def _windows(block_powers: PerBlock) -> PerBlock:
    length = min(HOP * HOPS_PER_WINDOW, len(block_powers))
    means: PerBlock = np.lib.stride_tricks.sliding_window_view(block_powers, length)[::HOP].mean(axis=1)
    return means
