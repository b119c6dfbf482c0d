"""Softens `s` and `sh`, which turn harsh on a telephone line."""

import numpy as np
from scipy.signal import lfilter, unit_impulse

from vartalaap.audio.blocks import Blocks, amplitude, powers, ramp
from vartalaap.audio.filters import band_pass

# The band-pass has rung out to a thousandth after 11 taps, and numpy convolves up to 11 very fast.
SIBILANCE = lfilter(*band_pass(6500, q=0.9), unit_impulse(11)).astype(np.float32)
# The band's share of the power decides, not its level, so loud and quiet voices are treated alike.
SHARES = [0.35, 0.7]
CUTS = [0.0, 1 - amplitude(-8)]
SMOOTHING = np.hanning(14)[1:-1]  # in blocks


class DeEsser:
    def __init__(self) -> None:
        self._recent_samples = np.zeros(len(SIBILANCE) - 1, dtype=np.float32)
        self._recent_powers = np.zeros((2, len(SMOOTHING)))

    def process(self, blocks: Blocks) -> Blocks:
        samples = np.concatenate([self._recent_samples, blocks.ravel()])
        self._recent_samples = samples[blocks.size :]
        band = np.convolve(samples, SIBILANCE, "valid").reshape(blocks.shape)
        history = np.concatenate([self._recent_powers, [powers(band), powers(blocks)]], axis=1)
        self._recent_powers = history[:, len(blocks) :]
        in_band, in_all = (np.correlate(row, SMOOTHING) for row in history)
        softened: Blocks = blocks - band * ramp(np.interp(in_band / (in_all + 1e-12), SHARES, CUTS))
        return softened
