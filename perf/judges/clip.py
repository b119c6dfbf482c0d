"""Audio as the judges take it: mono float32 at the service's rate."""

from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

RATE = 24_000
# Every judge that is a network was trained at this rate.
NETWORK_RATE = 16_000

Clip = NDArray[np.float32]


def read_clip(path: Path) -> Clip:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return np.asarray(soxr.resample(samples.mean(axis=1), rate, RATE))


def for_network(clip: Clip) -> Clip:
    return np.asarray(soxr.resample(clip, RATE, NETWORK_RATE))


def trim(clip: Clip) -> Clip:
    """Cuts the model's own silence to about what the service leaves: 15 ms before and 200 ms after."""
    loud = _loud_samples(clip)
    return clip[max(0, loud[0] - int(0.015 * RATE)) : loud[-1] + int(0.2 * RATE)]


def starting_with(other: Clip, clip: Clip) -> Clip:
    """`clip` after as much silence as makes its speech start when the other's does."""
    return np.pad(clip, (max(0, _loud_samples(other)[0] - _loud_samples(clip)[0]), 0))


def _loud_samples(clip: Clip) -> NDArray[np.intp]:
    return np.flatnonzero(np.abs(clip) > 0.02 * np.abs(clip).max())
