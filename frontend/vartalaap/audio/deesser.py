"""Softens `s` and `sh`, which turn harsh on a telephone line."""

import numpy as np

from vartalaap.audio.blocks import Blocks, amplitude, powers, ramp
from vartalaap.audio.filters import Filter, band_pass

SIBILANCE = band_pass(6500, q=0.9)
# The band's share of the power decides, not its level, so loud and quiet voices are treated alike.
SHARES = [0.35, 0.7]
CUTS = [0.0, 1 - amplitude(-6)]
SMOOTHING = np.hanning(14)[1:-1]  # in blocks


class DeEsser:
    def __init__(self) -> None:
        self._band = Filter(SIBILANCE)
        self._recent = np.zeros((2, len(SMOOTHING)))

    def process(self, blocks: Blocks) -> Blocks:
        band = self._band.process(blocks)
        history = np.concatenate([self._recent, [powers(band), powers(blocks)]], axis=1)
        self._recent = history[:, len(blocks) :]
        in_band, in_all = (np.correlate(row, SMOOTHING) for row in history)
        return blocks - band * ramp(np.interp(in_band / (in_all + 1e-12), SHARES, CUTS))
