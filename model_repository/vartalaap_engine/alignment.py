"""Where in a chunk's audio each phoneme is heard."""

import numpy as np
from numpy.typing import NDArray

from vartalaap_engine.contract import FRAME_SAMPLES, STEP_SAMPLES

# Measured on sibilants, in four voices at speeds from 0.7 to 1.6.
LEAD_FRAMES = 1


def phoneme_starts(frames: NDArray[np.int64], hurry: float, speech: range) -> NDArray[np.int32]:
    """In samples from the first step of `speech`, and then the end. `frames` has the padding at each end.

    Kokoro sounds each phoneme during the frames of the token before it: the first one at the end of
    the padding, while the last one's frames are already silence.
    """
    token_starts = frames.cumsum() - frames
    heard = (token_starts[:-1] - LEAD_FRAMES) * FRAME_SAMPLES / hurry - speech.start * STEP_SAMPLES
    return np.array(heard.clip(0, len(speech) * STEP_SAMPLES), np.int32)
