"""Brings speech to the target loudness without waiting to hear it.

The gain starts where the voice's calibration puts it. It then follows averages over the whole utterance so
far, which move less the longer it runs, so it does not pump with the words.
"""

import math
from collections import deque

import numpy as np

from vartalaap.audio.blocks import BLOCKS_PER_SECOND, Blocks, PerBlock, amplitude, peaks, powers
from vartalaap.audio.filters import Filter
from vartalaap.audio.limiter import CEILING, Release
from vartalaap.audio.loudness import (
    HOP,
    HOPS_PER_WINDOW,
    K_WEIGHTING,
    RELATIVE_GATE,
    integrated_loudness,
    power_at,
)

TARGET_LUFS = -16.0
MAX_GAIN_DB = 40.0
MAX_CORRECTION_DB = 6.0
MAX_RISE_DB_PER_S = 2.0
MAX_FALL_DB_PER_S = 6.0
# Sentences start loud and trail off, so an early excess is no reason to turn down.
EARLY_EXCESS_DB = 2.0
EARLY_EXCESS_S = 1.2
HALF_CONFIDENT_S = 1.5  # the speech it takes for the measurement to count as much as the calibration
TOLERANCE_DB = 0.3
PAYBACK = 4.0  # how hard the rest of the utterance makes up for an error in what has already gone out

_HOP_S = HOP / BLOCKS_PER_SECOND
_TARGET = power_at(TARGET_LUFS)
_RISE = np.arange(HOP) / HOP


def effective_loudness(blocks: Blocks) -> float:
    """The loudness from which a steady gain reaches the target, once the limiter has had its share."""
    weighted, room = _Meter().process(blocks)
    measured = effective = integrated_loudness(weighted)
    for _ in range(5):  # more gain means more limiting, but less more each time
        gain = _calibrated_gain(effective)
        limited = integrated_loudness(weighted * np.minimum(1, room / gain) ** 2)
        effective = max(limited, measured - MAX_CORRECTION_DB)
    return effective


class Leveller:
    def __init__(self, source_lufs: float) -> None:
        self._calibrated = _calibrated_gain(source_lufs)
        self._meter = _Meter()
        self._steering = _Steering()
        self._gains = np.full(HOP, self._calibrated)  # for what is left of this hop
        self._hop_energy = 0.0

    def process(self, blocks: Blocks) -> Blocks:
        weighted, room = self._meter.process(blocks)
        gains = np.empty(len(blocks), dtype=np.float32)
        start = 0
        while start < len(blocks):
            count = min(len(self._gains), len(blocks) - start)
            part = slice(start, start + count)
            gains[part] = self._gains[:count]
            self._hop_energy += float(np.minimum(self._gains[:count], room[part]) ** 2 @ weighted[part])
            self._gains, start = self._gains[count:], part.stop
            if not len(self._gains):
                self._plan_next_hop()
        return blocks * gains[:, None]

    def _plan_next_hop(self) -> None:
        first = self._calibrated * amplitude(self._steering.correction_db)
        self._steering.hear(self._hop_energy / HOP / _TARGET)
        last = self._calibrated * amplitude(self._steering.correction_db)
        self._gains, self._hop_energy = first + (last - first) * _RISE, 0.0


class _Meter:
    def __init__(self) -> None:
        self._weighting = Filter(K_WEIGHTING)
        self._release = Release()

    def process(self, blocks: Blocks) -> tuple[PerBlock, PerBlock]:
        """Each block's K-weighted power, and the most gain that the limiter will leave it."""
        return powers(self._weighting.process(blocks)), CEILING / self._release.process(peaks(blocks))


class _Steering:
    """Decides the correction from the output's power, hop by hop, given as a share of the target's."""

    def __init__(self) -> None:
        self.correction_db = 0.0
        self._window: deque[float] = deque(maxlen=HOPS_PER_WINDOW)
        self._windows = 0
        self._heard = 0.0
        self._uncorrected = 0.0

    def hear(self, hop_power: float) -> None:
        self._window.append(hop_power)
        power = sum(self._window) / HOPS_PER_WINDOW
        if len(self._window) == HOPS_PER_WINDOW and power > RELATIVE_GATE:
            self._windows += 1
            self._heard += power
            self._uncorrected += power / amplitude(self.correction_db) ** 2
            slope = (self._wanted_db() - self.correction_db) / _HOP_S
            self.correction_db += min(max(slope, -MAX_FALL_DB_PER_S), MAX_RISE_DB_PER_S) * _HOP_S

    def _wanted_db(self) -> float:
        seconds = self._windows * _HOP_S
        expected = EARLY_EXCESS_DB * math.exp(-seconds / EARLY_EXCESS_S)
        source_error = 10 * math.log10(self._uncorrected / self._windows) - expected
        output_error = 10 * math.log10(self._heard / self._windows) - expected
        debt = output_error - _within(TOLERANCE_DB, output_error)
        confidence = seconds**2 / (seconds**2 + HALF_CONFIDENT_S**2)
        return _within(MAX_CORRECTION_DB, -confidence * (source_error + PAYBACK * debt))


def _calibrated_gain(source_lufs: float) -> float:
    return amplitude(min(TARGET_LUFS - source_lufs, MAX_GAIN_DB))


def _within(limit: float, value: float) -> float:
    return min(max(value, -limit), limit)
