"""Where in a chunk's audio each phoneme is heard."""

import numpy as np
from numpy.typing import NDArray

from vartalaap_engine.contract import FRAME_SAMPLES, STEP_SAMPLES
from vartalaap_engine.timing import LAST_PUNCTUATION_ID

# Measured on sibilants, in four voices at speeds from 0.7 to 1.6.
LEAD_FRAMES = 1
# A pause is this far below the chunk's loudest step, for longer than most consonants close the mouth.
PAUSE_DB = 35
SHORTEST_PAUSE_STEPS = 6
# An f or a th that opens a chunk is about as weak as a pause, but is part of its word.
OPENING_DB = 40
# By the durations, it may miss the gap between its two words by this many samples.
SLACK = 2 * STEP_SAMPLES


def phoneme_starts(frames: NDArray[np.int64], hurry: float, speech: range) -> NDArray[np.int32]:
    """In samples from the first step of `speech`, and then the end. `frames` has the padding at each end.

    Kokoro sounds each phoneme during the frames of the token before it: the first one at the end of
    the padding, while the last one's frames are already silence.
    """
    token_starts = frames.cumsum() - frames
    heard = (token_starts[:-1] - LEAD_FRAMES) * FRAME_SAMPLES / hurry - speech.start * STEP_SAMPLES
    return np.array(heard.clip(0, len(speech) * STEP_SAMPLES), np.int32)


def fitted_to_pauses(
    starts: NDArray[np.int32], ids: NDArray[np.int32], levels: NDArray[np.float32]
) -> NDArray[np.int32]:
    """Moves the edges of the words beside each pause to where the sound stops and starts again.

    Before a pause, a word is drawn out into the frames that follow it, by up to a quarter of a second.
    `ids` has no padding, and `levels` is for the steps of speech.
    """
    loud = np.flatnonzero(levels > levels.max() - PAUSE_DB) * STEP_SAMPLES
    sounds = np.flatnonzero(ids > LAST_PUNCTUATION_ID)
    opening = np.argmax(levels > levels.max() - OPENING_DB) * STEP_SAMPLES
    fitted: NDArray[np.int32] = starts.clip(opening, loud[-1] + STEP_SAMPLES)
    fitted[sounds.max(initial=-1) + 1 :] = loud[-1] + STEP_SAMPLES
    gaps = np.flatnonzero(np.diff(sounds) > 1)
    word_ends, word_starts = sounds[gaps] + 1, sounds[gaps + 1]
    silences = np.diff(loud)
    pauses = np.flatnonzero(silences > SHORTEST_PAUSE_STEPS * STEP_SAMPLES) if len(gaps) else gaps
    # Where two pauses meet the same gap, the longer has the last word.
    for pause in sorted(pauses, key=silences.__getitem__):
        stop, start = loud[pause] + STEP_SAMPLES, loud[pause + 1]
        overlaps = starts[word_starts].clip(max=start) - starts[word_ends].clip(min=stop)
        if overlaps.max() >= -SLACK:
            end, first = word_ends[overlaps.argmax()], word_starts[overlaps.argmax()]
            fitted[:end] = fitted[:end].clip(max=stop)
            fitted[end:first] = stop
            fitted[first] = start
            fitted[first:] = fitted[first:].clip(min=start)
    return fitted
