"""Turns the engine's pieces into one utterance's events and encoded frames."""

import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

import msgspec
import numpy as np

from vartalaap.audio.blocks import Samples
from vartalaap.audio.framing import FRAME_SAMPLES, count_frames
from vartalaap.audio.postfx import Profile
from vartalaap.engine.client import Order, Piece
from vartalaap.events import Audio, ChunkEnd, ChunkStart, End, FirstAudio, Output, Start, TimedWord, Words
from vartalaap.request import SocketRequest, SpeechRequest
from vartalaap.soundtrack import Soundtrack
from vartalaap.text.captions import Caption, captions
from vartalaap.text.script import Script
from vartalaap.voices.loudness import Loudness
from vartalaap.voices.voice import Voice
from vartalaap_engine.contract import SAMPLE_RATE, ChunkInfo

# Some 20 s of speech. The engine cannot wait in the middle of an order, so this bounds what piles up for a
# client that does not read.
TOKENS_IN_A_PASSAGE = 40


@dataclass
class Passage:
    """The part of a script that is one order to the engine."""

    script: Script
    captions: Iterator[list[Caption]]
    ordered_at: float = 0.0
    inside_chunk: bool = False


class Rendition:
    def __init__(self, request: SpeechRequest, voice: Voice, loudness: Loudness, received_at: float) -> None:
        self._request = request
        self._id = request.request_id
        self._received_at = received_at
        seed = secrets.randbits(64) if request.seed is None else request.seed % 2**64
        expression = voice.expression(request.style)
        self._order = Order([], voice, expression, request.speed, request.temperature, seed)
        self._profile = cast(Profile, request.profile) if request.postfx else None
        self._track = Soundtrack(request.encoding, self._profile, self._order, loudness)
        self._chunks = self._frames = 0
        self._engine_ms = 0.0

    @property
    def seconds(self) -> float:
        return self._track.seconds

    def start(self, whole: Script | None) -> Start:
        start = Start(
            self._id, self._order.voice.id, self._request.encoding, self._order.speed, self._profile
        )
        if whole:
            start.chunks, start.normalized = len(whole.chunks), whole.normalized
        return start

    def passages(self, script: Script) -> Iterator[Passage]:
        words, first, tokens = captions(script), 0, 0
        for end, chunk in enumerate(script.chunks, 1):
            tokens += chunk.tokens
            if end == len(script.chunks) or tokens >= TOKENS_IN_A_PASSAGE * self._order.pace:
                yield Passage(_part(script, first, end), words)
                first, tokens = end, 0

    def order(self, passage: Passage) -> Order:
        passage.ordered_at = time.perf_counter()
        chunks, buffered_s = passage.script.chunks, self._track.buffered_seconds()
        return replace(self._order, chunks=chunks, first_chunk=self._chunks, buffered_s=buffered_s)

    def chunk_start(self, passage: Passage, number: int = 0) -> ChunkStart:
        chunk = passage.script.chunks[number]
        return ChunkStart(self._id, self._chunks, chunk.text, chunk.tokens)

    def render(self, passage: Passage, piece: Piece) -> Iterator[Output]:
        script, number = passage.script, piece.chunk.number
        self._engine_ms = self._engine_ms or _milliseconds_since(passage.ordered_at)
        if not passage.inside_chunk:
            if isinstance(self._request, SocketRequest) and self._request.timestamps:
                yield self._words(passage, piece)
            # A break waits for the engine too, so that a failure still comes before any audio.
            yield from self.silence(script.silences_s[number])
        passage.inside_chunk = not piece.ends_chunk
        has_next = number + 1 < len(script.chunks)
        last = piece.ends_chunk and script.closes and not (has_next or script.silences_s[-1])
        yield from self._sound(piece.samples, piece.ends_chunk, last)
        if piece.ends_chunk:
            yield self._chunk_end(passage, piece.chunk)
            if has_next:
                yield self.chunk_start(passage, number + 1)

    def silence(self, seconds: float) -> Iterator[Output]:
        samples = _samples(seconds)
        self._frames += count_frames(samples)
        for start in range(0, samples, 4 * FRAME_SAMPLES):
            size = min(4 * FRAME_SAMPLES, samples - start)
            yield from self._sound(np.zeros(size, np.float32), ends_chunk=start + size == samples)

    def end(self) -> Iterator[Output]:
        yield from self._track.finish()
        wall_ms = _milliseconds_since(self._received_at)
        rtf = round(wall_ms / 1000 / self.seconds, 4) if self.seconds else 0
        yield End(self._id, round(self.seconds, 3), self._frames, self._chunks, self._engine_ms, wall_ms, rtf)

    def _sound(self, samples: Samples, ends_chunk: bool, last: bool = False) -> Iterator[Output]:
        unheard = not self.seconds
        for item in self._track.add(samples, ends_chunk, last):
            yield item
            if unheard and isinstance(item, Audio):
                unheard = False
                yield FirstAudio(self._id, self._chunks, _milliseconds_since(self._received_at))

    def _words(self, passage: Passage, piece: Piece) -> Words:
        silence = _samples(passage.script.silences_s[piece.chunk.number])

        def moment(phoneme: int) -> float:
            return self._track.moment(silence + piece.phoneme_starts[phoneme])

        words = [
            TimedWord(passage.script.text[start:end], moment(first_phoneme), moment(end_phoneme), start)
            for start, end, first_phoneme, end_phoneme in next(passage.captions)
        ]
        return Words(self._id, self._chunks, words)

    def _chunk_end(self, passage: Passage, chunk: ChunkInfo) -> ChunkEnd:
        self._frames += (frames := count_frames(chunk.samples))
        self._chunks += 1
        return ChunkEnd(
            self._id,
            self._chunks - 1,
            frames,
            self._order.max_frames(passage.script.chunks[chunk.number]),
            audio_s=round(chunk.samples / SAMPLE_RATE, 3),
            prefill_ms=round(chunk.acoustic_microseconds / 1000, 1),
            eos_step=count_frames(chunk.speech_samples) - 1,
        )


def _part(script: Script, first: int, end: int) -> Script:
    closes = script.closes and end == len(script.chunks)
    return msgspec.structs.replace(
        script, chunks=script.chunks[first:end], silences_s=script.silences_s[first : end + 1], closes=closes
    )


def _samples(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)


def _milliseconds_since(moment: float) -> float:
    return round((time.perf_counter() - moment) * 1000, 1)
