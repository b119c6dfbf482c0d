"""A look-ahead limiter that also counts the peaks between samples."""

import numpy as np

from vartalaap.audio.blocks import BLOCK, BLOCKS_PER_SECOND, Blocks, PerBlock, amplitude, highest_of, ramp
from vartalaap.audio.true_peak import true_peaks

# -1 dBTP, less what a moving gain adds and what meters differ by.
CEILING = amplitude(-1.3)
RELEASE_DB_PER_S = 120
ATTACK = 3  # blocks over which the gain comes down before a peak
DELAY = ATTACK + 1  # and one more, which the interpolation reaches into

_FALL_PER_BLOCK = np.log(amplitude(RELEASE_DB_PER_S / BLOCKS_PER_SECOND))


class Release:
    """Follows peaks up at once and down slowly."""

    def __init__(self) -> None:
        self._last = -np.inf

    def process(self, highest: PerBlock) -> PerBlock:
        # In logarithms, and with the fall added in, the envelope is a running maximum.
        fall = np.arange(1.0, len(highest) + 1) * _FALL_PER_BLOCK
        raised = np.maximum(np.log(highest + 1e-9) + fall, self._last)
        envelope: PerBlock = np.maximum.accumulate(raised) - fall
        self._last = envelope[-1]
        return np.exp(envelope)


class Limiter:
    """Gives out as many blocks as it takes, `DELAY` blocks late."""

    def __init__(self, headroom_db: float = 0.0) -> None:
        self._ceiling = CEILING * amplitude(-headroom_db)
        self._held = np.zeros((DELAY, BLOCK), dtype=np.float32)
        self._release = Release()
        self._excess = np.ones(2 * ATTACK)

    def process(self, blocks: Blocks) -> Blocks:
        count = len(blocks)
        audio = np.concatenate([self._held, blocks])
        self._held = audio[count:]
        envelope = self._release.process(true_peaks(audio[DELAY - 2 :], above=self._ceiling))
        excess = np.concatenate([self._excess, np.maximum(envelope / self._ceiling, 1)])
        self._excess = excess[count:]
        # The least gain that a nearby block allows, averaged over the attack: a ramp that is down in time.
        gains = np.correlate(1 / highest_of(ATTACK + 1, excess), np.ones(ATTACK)) / ATTACK
        limited: Blocks = audio[:count] * ramp(gains)
        return limited
