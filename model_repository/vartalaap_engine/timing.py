"""How long each phoneme lasts, how its pitch strays, and where in a chunk the speech lies."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vartalaap_engine.contract import FRAME_SAMPLES, FRAME_STEPS, SAMPLE_RATE

# Padding, punctuation and the space come first in the model's vocabulary.
LAST_PUNCTUATION_ID = 16

# Standard deviations at temperature 1: of the log of a duration, and of the pitch in semitones.
DURATION_NOISE = 0.12
PITCH_NOISE = 0.8
# The noise drifts over about a word; from one phoneme to the next it would sound like a tremor.
NOISE_PHONEMES = 6

# Shorter durations than this speed gives make the model swallow sounds.
FASTEST_ARTICULATION = 1.15

# Speech is whatever comes within this many dB of the chunk's loudest step.
SPEECH_RANGE_DB = 50
# The model leaves the odd faint tick in its silence. Unlike a consonant's burst, it stands far from any word.
STRAY_SOUND_DB = 35
LONGEST_CLOSURE_STEPS = 16
STEPS_BEFORE_SPEECH = 1
# As many as the pause has room for: a last sound that dies away scores better than one that stops dead.
FEWEST_STEPS_AFTER_SPEECH, MOST_STEPS_AFTER_SPEECH = 1, 18


class Delivery(NamedTuple):
    speed: float = 1.0
    temperature: float = 0.0
    semitones: float = 0.0
    pitch_range: float = 1.0


def hurry_for(speed: float) -> float:
    """The part of a speed that comes from playing the features faster, and not from shorter durations."""
    return max(1.0, speed / FASTEST_ARTICULATION)


def hurried_steps(frames: int, hurry: float) -> int:
    return int((FRAME_STEPS * frames - 1) / hurry) + 1


def drift(random: np.random.Generator, phonemes: int) -> NDArray[np.float64]:
    """Smooth noise of about unit deviation, one value a phoneme."""
    knots = random.standard_normal(phonemes // NOISE_PHONEMES + 2).clip(-2, 2)
    return np.interp(np.arange(phonemes) / NOISE_PHONEMES, np.arange(len(knots)), knots)


def rounded(predicted: NDArray[np.float32]) -> NDArray[np.int64]:
    """The model's own durations, in whole frames."""
    return np.array(np.rint(predicted).clip(min=1), np.int64)


def apportion(shares: NDArray[np.float64], frames: int) -> NDArray[np.int64]:
    """Deals out exactly `frames` by Webster's method, which is rounding at whatever scale gives that total.

    Rounding each phoneme alone would miss the speed asked for. A phoneme's first frame has a stronger
    claim than any other, so none is skipped while there are frames enough for all.
    """
    most = int(shares.max() / shares.sum() * frames * 2) + 2
    claims = shares[:, None] / np.array([1e-3, *np.arange(1.5, most)])
    winners = np.argsort(-claims, axis=None, kind="stable")[:frames] // most
    return np.bincount(winners, minlength=len(shares))


def frames_per_phoneme(
    predicted: NDArray[np.float32], speed: float, noise: NDArray[np.float64]
) -> NDArray[np.int64]:
    """The durations to speak. Noise moves time between phonemes and leaves the total alone."""
    frames = rounded(predicted)
    # The silence at either end is never heard, so it keeps the length that the model expects.
    spoken = slice(1, -1)
    shares = predicted.clip(min=1) * np.exp(DURATION_NOISE * noise)
    frames[spoken] = apportion(shares[spoken], max(1, round(frames[spoken].sum() / speed)))
    return frames


def natural_seconds(ids: NDArray[np.int32], predicted: NDArray[np.float32]) -> float:
    """How long a chunk takes at speed 1, up to its closing punctuation. Both have the padding at each end.

    Where the sound really starts and stops moves a little with speed. The pause takes up the difference.
    """
    last_sound = np.flatnonzero(ids > LAST_PUNCTUATION_ID).max(initial=1)
    return int(rounded(predicted[1 : last_sound + 1]).sum()) * FRAME_SAMPLES / SAMPLE_RATE


def speech_steps(levels: NDArray[np.float32], room: int, hurry: float = 1.0) -> range:
    """The steps worth computing: from just before the first sound to just after the last.

    `room` is the number of steps that the chunk should last with its pause.
    """
    audible = np.flatnonzero(levels > levels.max() - SPEECH_RANGE_DB)
    sounds = np.split(audible, np.flatnonzero(np.diff(audible) > LONGEST_CLOSURE_STEPS / hurry) + 1)
    spoken = [sound for sound in sounds if levels[sound].max() > levels.max() - STRAY_SOUND_DB]
    start, end = max(int(spoken[0][0]) - STEPS_BEFORE_SPEECH, 0), int(spoken[-1][-1]) + 1
    stop = max(end + FEWEST_STEPS_AFTER_SPEECH, min(end + MOST_STEPS_AFTER_SPEECH, start + room))
    return range(start, min(stop, len(levels)))
