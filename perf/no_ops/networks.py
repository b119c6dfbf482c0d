"""Networks that compute nothing, but give tensors of the real shapes and speech of the real length."""

from functools import cache

import numpy as np

from vartalaap_engine.contract import (
    CONDITION_WIDTH,
    CONTEXT_STEPS,
    ENCODING_WIDTH,
    FEATURE_WIDTH,
    FRAME_STEPS,
    STEP_SAMPLES,
    Tensors,
)

# Kokoro's own means over the benchmarks' sentences.
OPENING_FRAMES = 20
FRAMES_OF_PHONEMES = np.array([2, 3, 3, 2, 3, 2, 3], np.float32)
CLOSING_STEPS = 44


@cache
def _zeros() -> np.ndarray:
    """Never written to, so it takes no memory."""
    return np.zeros(1 << 27, np.float32)


def _blank(*shape: int) -> np.ndarray:
    return _zeros()[: np.prod(shape)].reshape(shape)


def durations(batch: Tensors) -> Tensors:
    ids = batch["ids"]
    frames = np.tile(np.resize(FRAMES_OF_PHONEMES, ids.shape[1]), (len(ids), 1))
    frames[:, 0] = OPENING_FRAMES
    return {"encodings": _blank(*ids.shape, ENCODING_WIDTH), "durations": frames}


def acoustic(batch: Tensors) -> Tensors:
    rows, frames = batch["semitones"].shape
    steps = np.arange(frames * FRAME_STEPS)
    speech = (steps >= OPENING_FRAMES * FRAME_STEPS - 1) & (
        steps < batch["length"] * FRAME_STEPS - CLOSING_STEPS
    )
    return {
        "features": _blank(rows, len(steps), FEATURE_WIDTH),
        "condition": _blank(rows, CONDITION_WIDTH),
        "levels": np.where(speech, -20, -90).astype(np.float32),
    }


def vocoder(batch: Tensors, sound: np.ndarray) -> Tensors:
    rows, steps, _ = batch["features"].shape
    samples = (steps - 2 * CONTEXT_STEPS) * STEP_SAMPLES
    return {"audio": np.broadcast_to(sound[:samples], (rows, samples))}
