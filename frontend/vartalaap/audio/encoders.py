"""The formats on the wire, behind one interface."""

from typing import Literal, Protocol

from vartalaap.audio.blocks import Samples
from vartalaap.audio.ffmpeg import FfmpegEncoder, Recipe
from vartalaap.audio.ogg_opus import OpusEncoder, check_codecs
from vartalaap.audio.pcm import PcmEncoder, WavEncoder

__all__ = ["CONTENT_TYPES", "Encoder", "Encoding", "Format", "OutputFormat", "check_codecs", "encoder_for"]

Format = Literal["wav", "pcm16", "opus"]
OutputFormat = Literal[
    "ulaw_8000",
    "alaw_8000",
    "pcm_8000",
    "pcm_16000",
    "pcm_22050",
    "pcm_24000",
    "pcm_44100",
    "pcm_48000",
    "mp3",
]
# The last two are for the OpenAI route.
Encoding = Literal[Format, OutputFormat, "aac", "flac"]


class Encoder(Protocol):
    """For one utterance: `header`, any number of `encode`, then `finish`. Each may give no bytes."""

    content_type: str
    # How much lower peaks must be going in, to be under the ceiling once decoded.
    headroom_db: float
    # How much later than its place in the input a sound comes out of a decoder.
    delay_s: float

    def header(self, total_samples: int | None = None) -> bytes: ...

    def encode(self, samples: Samples) -> bytes: ...

    def finish(self) -> bytes: ...


_OWN: dict[Encoding, type[PcmEncoder | OpusEncoder]] = {
    "wav": WavEncoder,
    "pcm16": PcmEncoder,
    "pcm_24000": PcmEncoder,
    "opus": OpusEncoder,
}
_PCM = (PcmEncoder.content_type, "s16le", "pcm_s16le")
# With its bit reservoir, a frame would wait for the frames after it.
_MP3 = {"b": "64k", "reservoir": "0"}
# The default coder takes five times as long.
_AAC = {"b": "96k", "aac_coder": "fast"}
_RECIPES: dict[Encoding, Recipe] = {
    "ulaw_8000": Recipe("audio/PCMU", "mulaw", "pcm_mulaw", 8000, headroom_db=0.6),
    "alaw_8000": Recipe("audio/PCMA", "alaw", "pcm_alaw", 8000, headroom_db=0.6),
    "pcm_8000": Recipe(*_PCM, 8000, headroom_db=0.6),
    "pcm_16000": Recipe(*_PCM, 16000),
    "pcm_22050": Recipe(*_PCM, 22050),
    "pcm_44100": Recipe(*_PCM, 44100),
    "pcm_48000": Recipe(*_PCM, 48000),
    "mp3": Recipe("audio/mpeg", "mp3", "libmp3lame", options=_MP3, headroom_db=0.3, priming=1105),
    "aac": Recipe("audio/aac", "adts", "aac", options=_AAC, headroom_db=0.6, priming=1024),
    "flac": Recipe("audio/flac", "flac", "flac", options={"frame_size": "480"}),
}
CONTENT_TYPES = sorted({kind.content_type for kinds in (_OWN, _RECIPES) for kind in kinds.values()})


def encoder_for(encoding: Encoding) -> Encoder:
    return _OWN[encoding]() if encoding in _OWN else FfmpegEncoder(_RECIPES[encoding])
