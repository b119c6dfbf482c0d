"""Speaks through Triton's `tts` model."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from tritonclient.grpc.aio import InferResult
from tritonclient.utils import InferenceServerException

from vartalaap.admission import Busy
from vartalaap.audio.blocks import Samples
from vartalaap.audio.framing import FRAME_SECONDS
from vartalaap.engine.audience import Audience
from vartalaap.engine.call import Call
from vartalaap.engine.fleet import Fleet, Supply
from vartalaap.engine.replica import Instance
from vartalaap.errors import ApiError, WorkerGone
from vartalaap.text.chunker import Chunk
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap.voices.expressions import NEUTRAL, Expression
from vartalaap.voices.voice import Voice
from vartalaap_engine.contract import (
    BUFFERED_MS_PARAMETER,
    FIRST_CHUNK_PARAMETER,
    FRAME_CAP_ERROR,
    IF_ROOM_PARAMETER,
    SAMPLE_RATE,
    TTS,
    ChunkInfo,
    Tensors,
)
from vartalaap_engine.timing import Delivery

logger = logging.getLogger(__name__)

# A chunk's budget at speed 1, in frames. The slowest voices use about half of it.
FRAMES_PER_TOKEN = 20
SPARE_FRAMES = 25
LOOK_FOR_ROOM_SECONDS = 0.02
# If it is the order itself that brings engines down, it must not reach them all.
MOST_ENGINES_TRIED = 3


@dataclass(frozen=True)
class Order:
    chunks: list[Chunk]
    voice: Voice
    expression: Expression = NEUTRAL
    speed: float = 1.0
    temperature: float = 0.0
    seed: int = 0
    # For an order that continues an utterance: its first chunk's number, and the audio the listener holds.
    first_chunk: int = 0
    buffered_s: float = 0.0

    @property
    def pace(self) -> float:
        return self.speed * self.expression.pace

    def max_frames(self, chunk: Chunk) -> int:
        return math.ceil((SPARE_FRAMES + FRAMES_PER_TOKEN * chunk.tokens) / self.pace)


class Piece(NamedTuple):
    samples: Samples
    chunk: ChunkInfo
    ends_chunk: bool
    # The sample of the chunk at which each of its phonemes starts, and then the one at which the last ends.
    phoneme_starts: Sequence[int] = ()


class Entry(NamedTuple):
    """The terms on which an order is taken."""

    # When to stop looking for room, on the monotonic clock. None: it is spoken however busy the engines are.
    deadline: float | None = None
    # Called once, when an engine has taken it.
    on_admitted: Callable[[], None] = lambda: None


class _Refused(Exception):
    """Another frontend took the last slot."""


class Engine:
    """All the engines behind one URL, as if they were one."""

    def __init__(self, address: str) -> None:
        self.audience = Audience()
        self.fleet = Fleet(address)

    def supply(self) -> Supply:
        return self.fleet.supply()

    @property
    def last_heard(self) -> float:
        """When an engine that still answers last gave us audio, on the monotonic clock."""
        return max((each.last_heard for each in self.fleet.answering()), default=-math.inf)

    async def aclose(self) -> None:
        await self.fleet.aclose()

    async def speak(self, order: Order, entry: Entry | None = None) -> AsyncGenerator[Piece, None]:
        """Closing the generator, or cancelling its reader, stops the engine at the next window."""
        with self.audience.joined(order.buffered_s) as listener:
            async with aclosing(self._from_any(order, entry or Entry())) as pieces:
                async for piece in pieces:
                    await self.audience.turn(listener, len(piece.samples) / SAMPLE_RATE)
                    yield piece

    async def _from_any(self, order: Order, entry: Entry) -> AsyncGenerator[Piece, None]:
        """Until there is audio, an order that one engine fails goes to another."""
        await self.fleet.surveyed()
        failed: set[str] = set()
        heard = False
        # So that it is not called again for a second engine.
        entry = entry._replace(on_admitted=cache(entry.on_admitted))
        while len(failed) < MOST_ENGINES_TRIED:
            if (instance := self.fleet.least_loaded(failed, even_if_going=not entry.deadline)) is None:
                break
            if entry.deadline and instance.load >= 1:
                if time.monotonic() > entry.deadline:
                    raise Busy
                await asyncio.sleep(LOOK_FOR_ROOM_SECONDS)
                continue
            try:
                async with aclosing(_pieces(instance, order, entry)) as pieces:
                    async for piece in pieces:
                        heard = True
                        yield piece
                return
            except _Refused:
                continue
            except WorkerGone:
                if heard:
                    raise
                failed.add(instance.address)
        raise WorkerGone


async def _pieces(instance: Instance, order: Order, entry: Entry) -> AsyncGenerator[Piece, None]:
    with instance.speaking() as call:
        call.ask(
            instance.name, tts_inputs(order), _parameters(order) | {IF_ROOM_PARAMETER: bool(entry.deadline)}
        )
        if entry.deadline:
            call.is_answered = not instance.admits(await _next_result(call, order, 0))
            if call.is_answered:
                raise _Refused
        entry.on_admitted()
        number = received = 0
        while not call.is_answered:
            result = await _next_result(call, order, number)
            instance.note_audio()
            samples, chunk = result.as_numpy("audio"), ChunkInfo(*result.as_numpy("chunk").tolist())
            if not received:
                starts = result.as_numpy("phoneme_starts").tolist()
            received += len(samples)
            if ends_chunk := received == chunk.samples:
                number, received = number + 1, 0
            call.is_answered = number == len(order.chunks)
            yield Piece(samples, chunk, ends_chunk, starts)


async def _next_result(call: Call, order: Order, number: int) -> InferResult:
    if (response := await call.responses.get()) is None:
        raise WorkerGone
    if isinstance(response, InferenceServerException):
        raise caller_error(response, order, number)
    return response


def tts_inputs(order: Order) -> Tensors:
    ids = [phoneme_ids(chunk.phonemes) for chunk in order.chunks]
    expression = order.expression
    values: dict[str, Any] = {
        "ids": np.concatenate(ids),
        "lengths": [len(row) for row in ids],
        "styles": [order.voice.table[len(row) - 1] for row in ids],
        "pause_seconds": [chunk.pause_s for chunk in order.chunks],
        "max_seconds": [order.max_frames(chunk) * FRAME_SECONDS for chunk in order.chunks],
        "delivery": Delivery(order.pace, order.temperature, expression.semitones, expression.pitch_range),
        "seed": [order.seed],
    }
    return {name: np.array(values[name], tensor.dtype) for name, tensor in TTS.inputs.items()}


def _parameters(order: Order) -> dict[str, int]:
    return {FIRST_CHUNK_PARAMETER: order.first_chunk, BUFFERED_MS_PARAMETER: round(order.buffered_s * 1000)}


def caller_error(error: InferenceServerException, order: Order, number: int) -> ApiError:
    if FRAME_CAP_ERROR in error.message():
        chunk = order.chunks[number]
        return ApiError(
            500,
            f"chunk {order.first_chunk + number}: "
            f"frame cap ({order.max_frames(chunk)} frames for {chunk.tokens} tokens) "
            "reached without end-of-speech — generation did not finish the text",
        )
    # Triton's messages can hold tracebacks, which are not for callers.
    logger.error("the engine failed: %s", error)
    return WorkerGone()
