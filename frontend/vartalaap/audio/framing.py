"""Cuts the engine's windows into the API's frames: one of 80 ms to start, then four at a time."""

import numpy as np

from vartalaap.audio.blocks import Samples
from vartalaap_engine.contract import SAMPLE_RATE

FRAME_SAMPLES = 1920
FRAME_SECONDS = FRAME_SAMPLES / SAMPLE_RATE


def count_frames(samples: int) -> int:
    return -(-samples // FRAME_SAMPLES)


class Framer:
    def __init__(self) -> None:
        self._held = np.zeros(0, np.float32)
        self._size = FRAME_SAMPLES

    def cut(self, samples: Samples, ends_chunk: bool) -> list[Samples]:
        """Whole frames, and at the end of a chunk what is left over."""
        self._held = np.concatenate([self._held, samples])
        frames = []
        while len(self._held) >= self._size or (ends_chunk and len(self._held)):
            frames.append(self._held[: self._size])
            self._held = self._held[self._size :]
            self._size = 4 * FRAME_SAMPLES
        return frames
