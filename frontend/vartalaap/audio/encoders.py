"""The formats on the wire, behind one interface."""

from collections.abc import Callable
from typing import Literal, Protocol

from vartalaap.audio.blocks import Samples
from vartalaap.audio.ogg_opus import OpusEncoder, check_codecs
from vartalaap.audio.pcm import PcmEncoder, WavEncoder

__all__ = ["Encoder", "Format", "check_codecs", "encoder_for"]

Format = Literal["wav", "pcm16", "opus"]


class Encoder(Protocol):
    """For one utterance: `header`, any number of `encode`, then `finish`. Each may give no bytes."""

    content_type: str
    # How much lower peaks must be going in, to be under the ceiling once decoded.
    headroom_db: float

    def header(self, total_samples: int | None = None) -> bytes: ...

    def encode(self, samples: Samples) -> bytes: ...

    def finish(self) -> bytes: ...


_ENCODERS: dict[Format, Callable[[], Encoder]] = {"wav": WavEncoder, "pcm16": PcmEncoder, "opus": OpusEncoder}


def encoder_for(format: Format) -> Encoder:
    return _ENCODERS[format]()
