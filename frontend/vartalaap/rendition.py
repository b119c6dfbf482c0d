"""Turns the engine's pieces into one utterance's events and encoded frames."""

import time
from collections.abc import Iterator
from typing import cast

from vartalaap.audio.blocks import Samples
from vartalaap.audio.effects import Effect, apply_effects
from vartalaap.audio.encoders import encoder_for
from vartalaap.audio.framing import Framer, count_frames
from vartalaap.audio.postfx import OutputChain, Profile
from vartalaap.audio.whisper import Whisperer
from vartalaap.engine.client import Order, Piece
from vartalaap.events import Audio, ChunkEnd, ChunkStart, End, FirstAudio, Header, Output, Start
from vartalaap.request import SpeechRequest
from vartalaap.voices.loudness import Loudness
from vartalaap_engine.contract import SAMPLE_RATE, ChunkInfo


class Rendition:
    def __init__(self, request: SpeechRequest, order: Order, loudness: Loudness, received_at: float) -> None:
        self._request = request
        self._id = request.request_id
        self._order = order
        self._received_at = received_at
        self._ordered_at = time.perf_counter()
        self._engine_ms: float | None = None
        self._encoder = encoder_for(request.encoding)
        self._profile = cast(Profile, request.profile) if request.postfx else None
        self._effects: list[Effect] = []
        if order.expression.whispered:
            self._effects.append(Whisperer(order.seed if order.temperature else 0))
        if self._profile:
            lufs = loudness.of(order.voice, order.expression, self._profile)
            self._effects.append(OutputChain(self._profile, lufs, self._encoder.headroom_db))
        self._framer = Framer()
        self._samples = 0
        self._speech_samples = 0
        self._frames = 0

    @property
    def seconds(self) -> float:
        return self._samples / SAMPLE_RATE

    def times_real_time(self) -> float:
        """How fast the speech came. Pauses are left out, as they cost nothing."""
        return self._speech_samples / SAMPLE_RATE / (time.perf_counter() - self._ordered_at)

    def begin(self, normalized: str) -> Iterator[Output]:
        request, order = self._request, self._order
        yield Start(
            self._id,
            order.voice.id,
            request.encoding,
            len(order.chunks),
            normalized,
            order.speed,
            self._profile,
        )
        yield self._chunk_start(0)

    def render(self, piece: Piece) -> Iterator[Output]:
        if self._engine_ms is None:
            self._engine_ms = _milliseconds_since(self._ordered_at)
        last = piece.ends_chunk and piece.chunk.number == len(self._order.chunks) - 1
        for frame in self._framer.cut(apply_effects(self._effects, piece.samples, last), piece.ends_chunk):
            yield from self._frame(frame, piece.chunk)
        if last and (ending := self._encoder.finish()):
            yield Audio(ending, samples=0)
        if piece.ends_chunk:
            yield self._chunk_end(piece.chunk)
            yield self._end(self._engine_ms) if last else self._chunk_start(piece.chunk.number + 1)

    def _frame(self, frame: Samples, chunk: ChunkInfo) -> Iterator[Output]:
        first = not self._samples
        self._samples += len(frame)
        if first:
            yield Header(self._encoder.header(), self._encoder.content_type)
        yield Audio(self._encoder.encode(frame), len(frame))
        if first:
            yield FirstAudio(self._id, chunk.number, _milliseconds_since(self._received_at))

    def _chunk_start(self, number: int) -> ChunkStart:
        chunk = self._order.chunks[number]
        return ChunkStart(self._id, number, chunk.text, chunk.tokens)

    def _chunk_end(self, chunk: ChunkInfo) -> ChunkEnd:
        self._speech_samples += chunk.speech_samples
        self._frames += (frames := count_frames(chunk.samples))
        return ChunkEnd(
            self._id,
            chunk.number,
            frames,
            self._order.max_frames(self._order.chunks[chunk.number]),
            audio_s=round(chunk.samples / SAMPLE_RATE, 3),
            prefill_ms=round(chunk.acoustic_microseconds / 1000, 1),
            eos_step=count_frames(chunk.speech_samples) - 1,
        )

    def _end(self, engine_ms: float) -> End:
        wall_ms = _milliseconds_since(self._received_at)
        rtf = round(wall_ms / 1000 / self.seconds, 4)
        return End(
            self._id, round(self.seconds, 3), self._frames, len(self._order.chunks), engine_ms, wall_ms, rtf
        )


def _milliseconds_since(moment: float) -> float:
    return round((time.perf_counter() - moment) * 1000, 1)
