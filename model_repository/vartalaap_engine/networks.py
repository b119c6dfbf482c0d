"""The tensor work around the three networks. How they are reached is the caller's business."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vartalaap_engine import timing
from vartalaap_engine.alignment import phoneme_starts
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

# Runs a model on one row: tensors come and go without the batch axis.
Infer = Callable[[Model, Tensors], Tensors]

# Triton merges only calls of equal shape, so lengths are rounded up to a multiple of this.
BUCKET = 4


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


def compose(infer: Infer, chunk: Chunk) -> Score:
    started = time.perf_counter()
    delivery, random = chunk.delivery, np.random.default_rng(chunk.seed)
    ids = np.pad(chunk.ids, 1)
    phonemes = infer(DURATIONS, {"ids": _bucketed(ids), "length": _length(ids), "style": chunk.style})
    predicted = phonemes["durations"][: len(ids)]

    noise = delivery.temperature * timing.drift(random, len(ids))
    hurry = timing.hurry_for(delivery.speed)
    frames = timing.frames_per_phoneme(predicted, delivery.speed / hurry, noise)
    if frames[1:-1].sum() * FRAME_SAMPLES / hurry > chunk.max_seconds * SAMPLE_RATE:
        raise FrameCapError
    phoneme_of_frame = np.repeat(np.arange(len(ids)), frames)
    semitones = delivery.semitones + timing.PITCH_NOISE * delivery.temperature * timing.drift(
        random, len(ids)
    )
    acoustic = infer(
        ACOUSTIC,
        {
            "encodings": phonemes["encodings"][_bucketed(phoneme_of_frame)],
            "length": _length(phoneme_of_frame),
            "style": chunk.style,
            "semitones": semitones.astype(np.float32)[_bucketed(phoneme_of_frame)],
            "pitch_range": np.array([delivery.pitch_range], np.float32),
            "hurry": np.array([hurry], np.float32),
        },
    )

    steps = timing.hurried_steps(len(phoneme_of_frame), hurry)
    seconds = (timing.natural_seconds(ids, predicted) + chunk.pause_seconds) / delivery.speed
    samples = round(seconds * SAMPLE_RATE)
    speech = timing.speech_steps(acoustic["levels"][:steps], room=samples // STEP_SAMPLES)
    around_speech = np.arange(speech.start - CONTEXT_STEPS, speech.stop + CONTEXT_STEPS + BUCKET)
    return Score(
        acoustic["features"][around_speech.clip(0, steps - 1)],
        # A copy, as the network's outputs lie in Triton's shared memory.
        acoustic["condition"].copy(),
        len(speech),
        max(0, samples - len(speech) * STEP_SAMPLES),
        phoneme_starts(frames, hurry, speech),
        time.perf_counter() - started,
    )


def vocode(infer: Infer, score: Score, window: range) -> NDArray[np.float32]:
    features = score.features[window.start :][: _round_up(len(window)) + 2 * CONTEXT_STEPS]
    audio = infer(VOCODER, {"features": features, "condition": score.condition})["audio"]
    return audio[: len(window) * STEP_SAMPLES]


def _round_up(length: int) -> int:
    return length + -length % BUCKET


def _bucketed(row: NDArray[Any]) -> NDArray[Any]:
    return np.pad(row, (0, _round_up(len(row)) - len(row)))


def _length(row: NDArray[Any]) -> NDArray[np.int32]:
    return np.array([len(row)], np.int32)
