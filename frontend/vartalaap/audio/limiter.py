"""A look-ahead limiter that also counts the peaks between samples."""

import numpy as np

from vartalaap.audio.blocks import BLOCK, BLOCKS_PER_SECOND, Blocks, PerBlock, amplitude, peaks, ramp

# -1 dBTP, less what can hide between our eight points a sample, and what a moving gain adds.
CEILING = amplitude(-1.3)
RELEASE_DB_PER_S = 60
OVERSAMPLING = 8
REACH = 16  # samples on each side that a point between samples is interpolated from
ATTACK = 3  # blocks over which the gain comes down before a peak
DELAY = ATTACK + 1  # and one more, which the interpolation reaches into


def _interpolator() -> Blocks:
    """Takes a block with `REACH` samples on each side to the block oversampled: a windowed sinc."""
    distance = np.arange(BLOCK * OVERSAMPLING) / OVERSAMPLING - np.arange(-REACH, BLOCK + REACH)[:, None]
    inside = np.maximum(1 - (distance / REACH) ** 2, 0)
    window = np.i0(5 * np.sqrt(inside)) / np.i0(5) * (inside > 0)
    return np.asarray(np.sinc(distance) * window, dtype=np.float32)


_INTERPOLATOR = _interpolator()
_SPAN = np.arange(BLOCK - REACH, 2 * BLOCK + REACH)
# Where no sample nearby is above this, nothing between them can reach the ceiling.
_HARMLESS = CEILING / np.abs(_INTERPOLATOR).sum(axis=0).max()
# OpenBLAS gives larger products to threads, which then spin on every core.
_ROWS_AT_ONCE = 2**18 // _INTERPOLATOR.size


class Release:
    """Follows peaks up at once and down slowly."""

    def __init__(self) -> None:
        self._last = 0.0

    def process(self, highest: PerBlock) -> PerBlock:
        decay = amplitude(-RELEASE_DB_PER_S / BLOCKS_PER_SECOND) ** np.arange(1, len(highest) + 1)
        envelope: PerBlock = np.maximum(np.maximum.accumulate(highest / decay), self._last) * decay
        self._last = envelope[-1]
        return envelope


class Limiter:
    """Gives out as many blocks as it takes, `DELAY` blocks late."""

    def __init__(self) -> None:
        self._held = np.zeros((DELAY, BLOCK), dtype=np.float32)
        self._release = Release()
        self._gains = np.ones(2 * ATTACK)

    def process(self, blocks: Blocks) -> Blocks:
        count = len(blocks)
        audio = np.concatenate([self._held, blocks])
        self._held = audio[count:]
        envelope = self._release.process(_true_peaks(audio[DELAY - 2 :]))
        allowed = np.concatenate([self._gains, CEILING / np.maximum(envelope, CEILING)])
        self._gains = allowed[count:]
        # The least gain that a nearby block allows, averaged over the attack: a ramp that is down in time.
        least = allowed[ATTACK:]
        for back in range(1, ATTACK + 1):
            least = np.minimum(least, allowed[ATTACK - back : -back])
        limited: Blocks = audio[:count] * ramp(np.correlate(least, np.ones(ATTACK)) / ATTACK)
        return limited


def _true_peaks(blocks: Blocks) -> PerBlock:
    """For all but the first and last block, or zero where the peak is surely under the ceiling."""
    high = peaks(blocks) > _HARMLESS
    (suspects,) = (high[:-2] | high[1:-1] | high[2:]).nonzero()
    found = np.zeros(len(blocks) - 2)
    spans = blocks.ravel()[suspects[:, None] * BLOCK + _SPAN]
    for start in range(0, len(suspects), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        found[suspects[rows]] = np.abs(spans[rows] @ _INTERPOLATOR).max(axis=1)
    return found
