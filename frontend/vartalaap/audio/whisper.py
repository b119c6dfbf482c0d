"""Turns speech into a whisper: its spectral envelope, with the harmonics smoothed away, shapes noise."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft
from scipy.ndimage import convolve1d
from scipy.signal.windows import hann

from vartalaap.audio.blocks import Samples
from vartalaap_engine.contract import SAMPLE_RATE

# 20 ms of speech gives each envelope, and one is taken every 4 ms.
WINDOW, HOP = 480, 96
CENTRE = WINDOW // 2

_TAPER = hann(WINDOW, sym=False)
ANALYSIS = (_TAPER / np.linalg.norm(_TAPER)).astype(np.float32)
FADE_IN, FADE_OUT = np.split(hann(2 * HOP, sym=False).astype(np.float32), 2)
# Spans 500 Hz: enough to bridge the gap between two harmonics, and little enough to keep formants apart.
SMOOTHING = hann(11) / hann(11).sum()
# An open glottis gives little energy below the first formant. Left in, it rumbles and passes for pitch.
_HERTZ = fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)
TILT = (_HERTZ**2 / np.hypot(_HERTZ**2, 700**2)).astype(np.float32)


class Whisperer:
    """For one utterance. The output is as long as the input and in step with it, however that is cut."""

    def __init__(self, seed: int) -> None:
        self._chance = np.random.default_rng(seed % 2**64)
        # Speech and noise, side by side. The first window is centred on the first sample.
        self._pending = self._beside_noise(np.zeros(CENTRE, dtype=np.float32))
        self._fading = np.zeros((0, HOP), dtype=np.float32)
        self._owed = 0

    def process(self, samples: Samples) -> Samples:
        """All that is ready: less than 14 ms is held back."""
        self._owed += len(samples)
        return self._run(samples)

    def flush(self) -> Samples:
        """The rest, at the end of the utterance."""
        return self._run(np.zeros(CENTRE + HOP, dtype=np.float32))

    def _run(self, samples: Samples) -> Samples:
        self._pending = np.hstack([self._pending, self._beside_noise(samples)])
        if self._pending.shape[1] < WINDOW:
            return np.zeros(0, dtype=np.float32)
        speech, noise = sliding_window_view(self._pending, WINDOW, axis=1)[:, ::HOP]
        self._pending = self._pending[:, len(speech) * HOP :]
        shaped = fft.irfft(_envelopes(speech) * fft.rfft(noise))
        # Between the centres of two windows, the first one's sound fades into the second's.
        after = np.vstack([self._fading, shaped[:, CENTRE : CENTRE + HOP] * FADE_OUT])
        before = shaped[1 - len(self._fading) :, CENTRE - HOP : CENTRE] * FADE_IN
        self._fading = after[-1:]
        ready: Samples = (after[:-1] + before).ravel()[: self._owed]
        self._owed -= len(ready)
        return ready

    def _beside_noise(self, samples: Samples) -> Samples:
        return np.stack([samples, self._chance.standard_normal(len(samples))], dtype=np.float32)


def _envelopes(windows: Samples) -> Samples:
    power = np.abs(fft.rfft(windows * ANALYSIS)) ** 2
    envelopes: Samples = np.sqrt(convolve1d(power, SMOOTHING, mode="mirror")) * TILT
    return envelopes
