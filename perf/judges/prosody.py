"""Praat: pitch and voicing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import parselmouth

from perf.judges.clip import RATE, Clip

# Frames this far under a clip's loudest are pauses.
SILENCE_DB = 30
LOWEST_HZ, HIGHEST_HZ = 60, 500


class Prosody(NamedTuple):
    # Both are NaN when nothing is voiced.
    median_hz: float
    # Between the quartiles, which the tracker's octave errors hardly move.
    range_semitones: float
    # Of the frames that are not pauses.
    voiced_share: float


def measure_prosody(clips: Sequence[Clip]) -> Prosody:
    hz = np.concatenate([_pitch_of_speech(clip) for clip in clips])
    voiced = hz[hz > 0]
    if not voiced.size:
        return Prosody(np.nan, np.nan, 0.0)
    low, median, high = np.percentile(voiced, [25, 50, 75])
    return Prosody(float(median), float(12 * np.log2(high / low)), voiced.size / hz.size)


def at_pitch(clip: Clip, median_hz: float) -> Clip:
    """The same speech at another pitch, with its formants, pitch range and duration kept."""
    sound = parselmouth.Sound(clip.astype(np.float64), RATE)
    moved = parselmouth.praat.call(sound, "Change gender", LOWEST_HZ, HIGHEST_HZ, 1.0, median_hz, 1.0, 1.0)
    return np.asarray(moved.values[0], dtype=np.float32)


def _pitch_of_speech(clip: Clip) -> Clip:
    sound = parselmouth.Sound(clip.astype(np.float64), RATE)
    pitch = sound.to_pitch(time_step=0.01, pitch_floor=LOWEST_HZ, pitch_ceiling=HIGHEST_HZ)
    intensity = sound.to_intensity()
    level = np.interp(pitch.xs(), intensity.xs(), intensity.values[0])
    return np.asarray(pitch.selected_array["frequency"][level > level.max() - SILENCE_DB])
