"""Other sample rates and codecs, from FFmpeg's libraries. Every call gives out all that is ready."""

import weakref
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import cast

import av

from vartalaap.audio.blocks import Samples
from vartalaap_engine.contract import SAMPLE_RATE

# Sound alone, with no tags or padding, and no packet kept back.
BARE = {
    "flush_packets": "1",
    "fflags": "bitexact",
    "id3v2_version": "0",
    "metadata_header_padding": "0",
}


@dataclass(frozen=True)
class Recipe:
    content_type: str
    container: str
    codec: str
    rate: int = SAMPLE_RATE
    options: Mapping[str, str] = field(default_factory=dict)
    headroom_db: float = 0.0
    # Samples of silence that a decoder plays before ours. A stream has no header that could say so.
    priming: int = 0


class FfmpegEncoder:
    def __init__(self, recipe: Recipe) -> None:
        self.content_type = recipe.content_type
        self.headroom_db = recipe.headroom_db
        self.delay_s = recipe.priming / recipe.rate
        self._pipe = _Pipe()
        self._container = av.open(self._pipe, "w", recipe.container, container_options=BARE)
        # A container and its streams refer to each other, and would wait for the garbage collector.
        weakref.finalize(self, self._container.close)
        stream = self._container.add_stream(recipe.codec, recipe.rate, dict(recipe.options), layout="mono")
        self._stream = cast(av.AudioStream, stream)
        self._resampler = av.AudioResampler(
            self._stream.format, rate=recipe.rate, options=_low_pass(recipe.rate), threads=1
        )
        self._container.start_encoding()
        self._position = 0

    def header(self, total_samples: int | None = None) -> bytes:
        return self._pipe.drain()

    def encode(self, samples: Samples) -> bytes:
        if len(samples):
            frame = av.AudioFrame.from_ndarray(samples[None].clip(-1, 1), "flt", "mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, self._position
            self._position += len(samples)
            for resampled in self._resampler.resample(frame):
                self._container.mux(self._stream.encode(resampled))
        return self._pipe.drain()

    def finish(self) -> bytes:
        for resampled in [*self._resampler.resample(None), None]:
            self._container.mux(self._stream.encode(resampled))
        self._container.close()
        return self._pipe.drain()


def _low_pass(rate: int) -> dict[str, str]:
    """Flat to 85% of the lower Nyquist frequency, and shut at it. FFmpeg's default is still open there."""
    cutoff = 0.925 * min(1, SAMPLE_RATE / rate)  # as a share of the output's band
    return {"filter_size": "80", "kaiser_beta": "9", "cutoff": str(cutoff)}


class _Pipe:
    """A file that cannot seek, so that no container puts off writing anything."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: bytes) -> None:
        self._written += data

    def drain(self) -> bytes:
        data = bytes(self._written)
        self._written.clear()
        return data
