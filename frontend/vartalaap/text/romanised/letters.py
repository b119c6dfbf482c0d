"""How Indian an unknown word looks, judged by its letter trigrams."""

import re

import numpy as np
from numpy.typing import NDArray

# A letter's low five bits are its place in the alphabet, and a space's are zero.
_BITS = 5
_MASK = (1 << _BITS) - 1


class LetterModel:
    def __init__(self, indian: str, other: str) -> None:
        self._log_odds: list[float] = (_log_likelihoods(indian) - _log_likelihoods(other)).tolist()

    def indianness(self, spelling: str) -> float:
        """Log10 of the odds that a lower-case spelling is Indian."""
        total, trigram = 0.0, 0
        for letter in spelling.encode() + b" ":
            trigram = (trigram << _BITS | letter & _MASK) & (1 << 3 * _BITS) - 1
            total += self._log_odds[trigram]
        return total


def _log_likelihoods(words: str) -> NDArray[np.float64]:
    """Log10 of each letter's chance after each pair, backing off to the last letter for rare pairs."""
    text = re.sub("[^a-z]+", "  ", f" {words} ")
    letters = np.frombuffer(text.encode(), np.uint8).astype(np.int32) & _MASK
    trigrams = letters[:-2] << 2 * _BITS | letters[1:-1] << _BITS | letters[2:]
    # Two spaces are only there to give first letters a context.
    trigrams = trigrams[trigrams & (1 << 2 * _BITS) - 1 != 0]
    counts = np.bincount(trigrams, minlength=1 << 3 * _BITS).reshape([1 << _BITS] * 3)
    pairs = counts.sum(axis=0) + 0.5
    smoothed = counts + 20 * pairs / pairs.sum(axis=-1, keepdims=True)
    return np.log10(smoothed / smoothed.sum(axis=-1, keepdims=True)).ravel()  # type: ignore[no-any-return]
