"""The tensor work around the three networks. How they are reached is the caller's business.

`encodings` and `features` may lie on a GPU, so they are only ever indexed.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vartalaap_engine import timing
from vartalaap_engine.alignment import fitted_to_pauses, phoneme_starts
from vartalaap_engine.contract import (
    ACOUSTIC,
    CONTEXT_STEPS,
    DURATIONS,
    FRAME_CAP_ERROR,
    FRAME_SAMPLES,
    SAMPLE_RATE,
    STEP_SAMPLES,
    VOCODER,
    Model,
    Tensors,
)
from vartalaap_engine.limits import MAX_FRAMES

# Runs a model on rows of any lengths, as one batch. The rows that come back may end in padding.
Infer = Callable[[Model, Sequence[Tensors]], list[Tensors]]


class FrameCapError(Exception):
    def __init__(self) -> None:
        super().__init__(FRAME_CAP_ERROR)


@dataclass(frozen=True)
class Chunk:
    ids: NDArray[np.int32]
    style: NDArray[np.float32]
    pause_seconds: float
    max_seconds: float
    delivery: timing.Delivery
    seed: tuple[int, int]


@dataclass(frozen=True)
class Score:
    """All that the vocoder needs to voice one chunk, a window at a time."""

    # The steps of speech alone, with the vocoder's context before and after them.
    features: NDArray[np.float32]
    condition: NDArray[np.float32]
    steps: int
    pause_samples: int
    phoneme_starts: NDArray[np.int32]
    seconds_taken: float


def compose(infer: Infer, chunks: Sequence[Chunk]) -> list[Score | FrameCapError]:
    started = time.perf_counter()
    rows = [_durations_inputs(chunk) for chunk in chunks]
    plans = [_Plan(*parts) for parts in zip(chunks, rows, infer(DURATIONS, rows), strict=True)]
    rows = [plan.acoustic_inputs() for plan in plans if plan.fits]
    outputs = iter(infer(ACOUSTIC, rows) if rows else [])
    seconds = time.perf_counter() - started
    return [plan.score(next(outputs), seconds) if plan.fits else FrameCapError() for plan in plans]


def vocode(infer: Infer, windows: Sequence[tuple[Score, range]]) -> list[NDArray[np.float32]]:
    rows = [
        {
            "features": score.features[window.start : window.stop + 2 * CONTEXT_STEPS],
            "condition": score.condition,
        }
        for score, window in windows
    ]
    return [
        output["audio"][: len(window) * STEP_SAMPLES]
        for (_, window), output in zip(windows, infer(VOCODER, rows), strict=True)
    ]


def _durations_inputs(chunk: Chunk) -> Tensors:
    ids = np.zeros(len(chunk.ids) + 2, np.int32)
    ids[1:-1] = chunk.ids
    return {"ids": ids, "length": np.array([len(ids)], np.int32), "style": chunk.style}


class _Plan:
    """A chunk whose durations are settled."""

    def __init__(self, chunk: Chunk, inputs: Tensors, outputs: Tensors) -> None:
        ids, delivery = inputs["ids"], chunk.delivery
        predicted = outputs["durations"][: len(ids)]
        self._chunk = chunk
        self._encodings = outputs["encodings"]
        self._random = np.random.default_rng(chunk.seed)
        self._hurry = timing.hurry_for(delivery.speed)
        noise = delivery.temperature * timing.drift(self._random, len(ids))
        self._frames = timing.frames_per_phoneme(predicted, delivery.speed / self._hurry, noise)
        self._length = int(self._frames.sum())
        self._seconds = (timing.natural_seconds(ids, predicted) + chunk.pause_seconds) / delivery.speed
        spoken_seconds = self._frames[1:-1].sum() * FRAME_SAMPLES / self._hurry / SAMPLE_RATE
        self.fits = spoken_seconds <= chunk.max_seconds and self._length <= MAX_FRAMES

    def acoustic_inputs(self) -> Tensors:
        delivery, phonemes = self._chunk.delivery, len(self._frames)
        phoneme_of_frame = np.repeat(np.arange(phonemes), self._frames)
        noise = timing.PITCH_NOISE * delivery.temperature * timing.drift(self._random, phonemes)
        return {
            "encodings": self._encodings[phoneme_of_frame],
            "length": np.array([self._length], np.int32),
            "style": self._chunk.style,
            "semitones": (delivery.semitones + noise).astype(np.float32)[phoneme_of_frame],
            "pitch_range": np.array([delivery.pitch_range], np.float32),
            "hurry": np.array([self._hurry], np.float32),
        }

    def score(self, acoustic: Tensors, seconds_taken: float) -> Score:
        steps = timing.hurried_steps(self._length, self._hurry)
        samples = round(self._seconds * SAMPLE_RATE)
        speech = timing.speech_steps(acoustic["levels"][:steps], samples // STEP_SAMPLES, self._hurry)
        starts = phoneme_starts(self._frames, self._hurry, speech)
        around_speech = np.arange(speech.start - CONTEXT_STEPS, speech.stop + CONTEXT_STEPS)
        return Score(
            acoustic["features"][around_speech.clip(0, steps - 1)],
            # A copy, as the network's outputs lie in Triton's shared memory.
            acoustic["condition"].copy(),
            len(speech),
            max(0, samples - len(speech) * STEP_SAMPLES),
            fitted_to_pauses(starts, self._chunk.ids, acoustic["levels"][speech.start : speech.stop]),
            seconds_taken,
        )
