"""The units and tensors on which the frontend, the Triton models and the exported graphs agree."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 24_000

# The vocoder's input comes in steps of 12.5 ms. Durations are in frames of two steps.
STEP_SAMPLES = 300
FRAME_STEPS = 2
FRAME_SAMPLES = FRAME_STEPS * STEP_SAMPLES
# The steps that the vocoder reads on each side of a window.
CONTEXT_STEPS = 9

# A style is a timbre, and then as many values for the prosody.
TIMBRE_WIDTH = 128
STYLE_WIDTH = 2 * TIMBRE_WIDTH
ENCODING_WIDTH = 1024
# What the acoustic model tells the vocoder for each step, and for the chunk as a whole.
FEATURE_WIDTH = 515
CONDITION_WIDTH = TIMBRE_WIDTH + 3

# The one failure of `tts` that callers are told about in detail.
FRAME_CAP_ERROR = "frame cap reached"
# A request to `tts` with this parameter stops the earlier one that has its id.
STOP_PARAMETER = "stop"
# A request that continues an utterance says which chunk comes first, and how much audio the listener holds.
FIRST_CHUNK_PARAMETER = "first_chunk"
BUFFERED_MS_PARAMETER = "buffered_ms"
# A request with this parameter is first answered with a report, and refused if that shows no room.
IF_ROOM_PARAMETER = "if_room"
# These two ask only for a report. After the second, there is never room again.
REPORT_PARAMETER = "report"
DRAIN_PARAMETER = "drain"

Tensors = Mapping[str, NDArray[Any]]


class Tensor(NamedTuple):
    """A type, and a shape without the batch axis. An axis of varying length has a name."""

    dtype: type[np.generic]
    shape: tuple[int | str, ...]


@dataclass(frozen=True)
class Model:
    name: str
    inputs: Mapping[str, Tensor]
    outputs: Mapping[str, Tensor]


class ChunkInfo(NamedTuple):
    """Comes with every piece of audio from `tts`, and describes the chunk that it belongs to."""

    number: int
    samples: int
    speech_samples: int
    acoustic_microseconds: int


class Report(NamedTuple):
    """A `tts` model's load, over all frontends, without the request that it answers."""

    # Random, so that a model is known under whatever address it is reached.
    identity: int
    streams: int
    # Zero while it drains.
    slots: int
    # Since it last made audio or was free to. Triton's own health stays green while a network hangs.
    stalled_ms: int

    @property
    def has_room(self) -> bool:
        return self.streams < self.slots


TTS = Model(
    "tts",
    inputs={
        # The ids of all chunks, one after another.
        "ids": Tensor(np.int32, ("phonemes",)),
        "lengths": Tensor(np.int32, ("chunks",)),
        "styles": Tensor(np.float32, ("chunks", STYLE_WIDTH)),
        "pause_seconds": Tensor(np.float32, ("chunks",)),
        "max_seconds": Tensor(np.float32, ("chunks",)),
        # The fields of `timing.Delivery`.
        "delivery": Tensor(np.float32, (4,)),
        "seed": Tensor(np.uint64, (1,)),
    },
    outputs={
        "audio": Tensor(np.float32, ("samples",)),
        "chunk": Tensor(np.int32, (len(ChunkInfo._fields),)),
        # Only with a chunk's first piece: the sample at which each phoneme starts, and then the end.
        "phoneme_starts": Tensor(np.int32, ("edges",)),
        # In a response of its own.
        "report": Tensor(np.int32, (len(Report._fields),)),
    },
)

DURATIONS = Model(
    "durations",
    inputs={
        "ids": Tensor(np.int32, ("phonemes",)),
        "length": Tensor(np.int32, (1,)),
        "style": Tensor(np.float32, (STYLE_WIDTH,)),
    },
    outputs={
        "encodings": Tensor(np.float32, ("phonemes", ENCODING_WIDTH)),
        "durations": Tensor(np.float32, ("phonemes",)),
    },
)

ACOUSTIC = Model(
    "acoustic",
    inputs={
        "encodings": Tensor(np.float32, ("frames", ENCODING_WIDTH)),
        "length": Tensor(np.int32, (1,)),
        "style": Tensor(np.float32, (STYLE_WIDTH,)),
        "semitones": Tensor(np.float32, ("frames",)),
        "pitch_range": Tensor(np.float32, (1,)),
        # From 1 up. The outputs' first steps hold the whole chunk, this many times as fast.
        "hurry": Tensor(np.float32, (1,)),
    },
    outputs={
        "features": Tensor(np.float32, ("steps", FEATURE_WIDTH)),
        "condition": Tensor(np.float32, (CONDITION_WIDTH,)),
        # How loud each step will be, in dB of full scale.
        "levels": Tensor(np.float32, ("steps",)),
    },
)

VOCODER = Model(
    "vocoder",
    inputs={
        "features": Tensor(np.float32, ("steps", FEATURE_WIDTH)),
        "condition": Tensor(np.float32, (CONDITION_WIDTH,)),
    },
    outputs={"audio": Tensor(np.float32, ("samples",))},
)

NETWORKS = (DURATIONS, ACOUSTIC, VOCODER)
