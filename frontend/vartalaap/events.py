"""What an utterance yields, in order. Each `Event` is also one of the socket's JSON messages."""

import msgspec
from msgspec import UNSET, UnsetType


class Event(msgspec.Struct, tag_field="type"):
    request_id: str


class Start(Event, tag="start"):
    voice: str
    format: str
    speed: float
    postfx: str | None
    # Live text has neither.
    chunks: int | UnsetType = UNSET
    normalized: str | UnsetType = UNSET


class ChunkStart(Event, tag="chunk"):
    chunk: int
    text: str
    tokens: int


class TimedWord(msgspec.Struct):
    word: str
    start: float
    end: float
    offset: int


class Words(Event, tag="words"):
    chunk: int
    words: list[TimedWord]


class FirstAudio(Event, tag="first_audio_ms"):
    chunk: int
    ms: float


class ChunkEnd(Event, tag="chunk_end"):
    chunk: int
    frames: int
    max_frames: int
    audio_s: float
    prefill_ms: float
    eos_step: int
    # Nothing is kept between utterances, and a chunk that would overrun its budget is never begun.
    prefill_cached: bool = False
    eos: bool = True
    stop: str = "eos"


class End(Event, tag="end"):
    audio_s: float
    frames: int
    chunks: int
    ttfa_ms: float
    wall_ms: float
    rtf: float


class Failure(Event, tag="error", omit_defaults=True):
    error: str
    status: int | None = None
    retry_after: int | None = None
    detail: str | None = None


class Cancelled(Event, tag="cancelled"):
    audio_s: float
    stopped: bool


class Header(msgspec.Struct):
    """What the format puts before a stream of unknown length. It may be nothing."""

    data: bytes
    content_type: str


class Audio(msgspec.Struct):
    data: bytes
    samples: int


Output = Event | Header | Audio
