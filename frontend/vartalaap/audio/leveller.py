"""Brings speech to the target loudness without waiting to hear it."""

import math
from collections import deque

import numpy as np

from vartalaap.audio.blocks import BLOCKS_PER_SECOND, Blocks, amplitude, peaks, powers
from vartalaap.audio.filters import Filter
from vartalaap.audio.limiter import CEILING, Release
from vartalaap.audio.loudness import HOP, HOPS_PER_WINDOW, K_WEIGHTING, power_at

TARGET_LUFS = -16.0
MAX_GAIN_DB = 40.0
MAX_CORRECTION_DB = 6.0
MAX_DB_PER_S = 3.0
TRUST = 8.0
PAYBACK = 2.0
GATE = 0.085

_TARGET = power_at(TARGET_LUFS)


class Leveller:
    def __init__(self, source_lufs: float) -> None:
        self._calibrated = amplitude(min(TARGET_LUFS - source_lufs, MAX_GAIN_DB))
        self._weighting = Filter(K_WEIGHTING)
        self._release = Release()
        self._correction_db = 0.0
        self._gains = np.full(HOP, self._calibrated)
        self._done = 0
        self._hop_power = 0.0
        self._window: deque[float] = deque([0.0] * HOPS_PER_WINDOW, maxlen=HOPS_PER_WINDOW)
        self._count = self._heard = self._uncorrected = TRUST

    def process(self, blocks: Blocks) -> Blocks:
        weighted = powers(self._weighting.process(blocks))
        room = CEILING / (self._release.process(peaks(blocks)) + 1e-9)
        gains = np.empty(len(blocks), dtype=np.float32)
        start = 0
        while start < len(blocks):
            part = self._gains[self._done : self._done + len(blocks) - start]
            stop = start + len(part)
            gains[start:stop] = part
            self._hop_power += np.minimum(part, room[start:stop]) ** 2 @ weighted[start:stop]
            self._done += len(part)
            if self._done == HOP:
                self._steer()
            start = stop
        return blocks * gains[:, None]

    def _steer(self) -> None:
        self._window.append(float(self._hop_power) / HOP / _TARGET)
        self._done, self._hop_power = 0, 0.0
        before = self._correction_db
        power = sum(self._window) / HOPS_PER_WINDOW
        if power > GATE:
            self._count += 1
            self._heard += power
            self._uncorrected += power / amplitude(2 * before)
            wanted = -10 * (
                math.log10(self._uncorrected / self._count) + PAYBACK * math.log10(self._heard / self._count)
            )
            wanted = min(max(wanted, -MAX_CORRECTION_DB), MAX_CORRECTION_DB)
            step = MAX_DB_PER_S * HOP / BLOCKS_PER_SECOND
            self._correction_db = min(max(wanted, before - step), before + step)
        first, last = self._calibrated * amplitude(before), self._calibrated * amplitude(self._correction_db)
        self._gains = first + (last - first) * _RISE


_RISE = np.arange(HOP) / HOP
