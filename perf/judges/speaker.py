"""Resemblyzer: how alike two voices sound."""

import numpy as np
from numpy.typing import NDArray
from resemblyzer import VoiceEncoder, preprocess_wav

from perf.judges.clip import Clip, for_network

Embedding = NDArray[np.float32]


class SpeakerEncoder:
    def __init__(self) -> None:
        self._encoder = VoiceEncoder("cpu", verbose=False)

    def __call__(self, clip: Clip) -> Embedding:
        return np.asarray(self._encoder.embed_utterance(preprocess_wav(for_network(clip))))


def similarity(first: list[Embedding], second: list[Embedding]) -> float:
    """The mean cosine between different sentences, for two voices that said the same ones in order.

    Shared words would make any two voices seem closer.
    """
    cosines = np.inner(first, second)
    return float(cosines[~np.eye(*cosines.shape, dtype=bool)].mean())
