"""How far one rendering of a sentence is from another, as a spectrogram shows it."""

import numpy as np
from numpy.typing import NDArray
from scipy.signal import stft

from vartalaap_engine.contract import SAMPLE_RATE

FFT = 1024
HOP = 256
BANDS = 80
RANGE_DB = 50


def log_mel(samples: NDArray[np.float32]) -> NDArray[np.float64]:
    hertz, _, spectrum = stft(samples, SAMPLE_RATE, nperseg=FFT, noverlap=FFT - HOP)
    edges = 700 * np.expm1(np.linspace(0, np.log1p(hertz[-1] / 700), BANDS + 2))
    filters = np.stack([np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)])
    return 10 * np.log10(filters @ np.abs(spectrum) ** 2 + 1e-20)


def log_mel_distance(reference: NDArray[np.float32], other: NDArray[np.float32]) -> float:
    """The mean difference in dB over the cells within 50 dB of the reference's loudest."""
    expected, actual = log_mel(reference), log_mel(other)
    audible = expected > expected.max() - RANGE_DB
    return float(np.abs(expected - actual)[audible].mean())
