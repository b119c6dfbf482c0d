"""Speaks through Triton's `tts` model."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from tritonclient.grpc.aio import InferenceServerClient, InferResult
from tritonclient.utils import InferenceServerException

from vartalaap.audio.blocks import Samples
from vartalaap.audio.framing import FRAME_SECONDS
from vartalaap.engine.audience import Audience
from vartalaap.engine.call import Call
from vartalaap.engine.endpoint import CHANNEL_OPTIONS
from vartalaap.errors import ApiError
from vartalaap.text.chunker import Chunk
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap.voices.expressions import NEUTRAL, Expression
from vartalaap.voices.voice import Voice
from vartalaap_engine.contract import (
    BUFFERED_MS_PARAMETER,
    FIRST_CHUNK_PARAMETER,
    FRAME_CAP_ERROR,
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
# A dead model process leaves streams open and Triton healthy. Only this silence gives it away.
LONGEST_SILENCE_SECONDS = 10.0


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


@dataclass
class _Instance:
    """One of the engine's `tts` models."""

    name: str
    # When any of our streams last got audio from it, on the monotonic clock.
    last_heard: float = -math.inf


class Engine:
    def __init__(self, address: str) -> None:
        self._client = InferenceServerClient(address, channel_args=CHANNEL_OPTIONS)
        self.audience = Audience()
        self._instances: deque[_Instance] = deque()
        # Opening a gRPC stream costs more than a short utterance does, so they are used again.
        self._idle: list[Call] = []
        self._reading: set[asyncio.Task[None]] = set()

    @property
    def instances(self) -> int:
        """They take utterances in turn."""
        return max(len(self._instances), 1)

    @property
    def last_heard(self) -> float:
        """Every instance has given audio since this moment."""
        return min((instance.last_heard for instance in self._instances), default=-math.inf)

    async def aclose(self) -> None:
        while self._idle:
            self._idle.pop().hang_up(cut_short=False)
        if self._reading:
            await asyncio.wait(self._reading, timeout=1)
        await self._client.close()

    async def speak(self, order: Order) -> AsyncGenerator[Piece, None]:
        """Closing the generator, or cancelling its reader, stops the engine at the next window."""
        with self.audience.joined(order.buffered_s) as listener:
            async with aclosing(self._pieces(order)) as pieces:
                async for piece in pieces:
                    await self.audience.turn(listener, len(piece.samples) / SAMPLE_RATE)
                    yield piece

    async def _pieces(self, order: Order) -> AsyncGenerator[Piece, None]:
        tensors, instance, call = tts_inputs(order), await self._next_instance(), self._idle_call()
        call.ask(instance.name, tensors, _parameters(order))
        number = received = 0
        try:
            while number < len(order.chunks):
                result = await _next_response(call, instance)
                if isinstance(result, InferenceServerException):
                    raise caller_error(result, order, number)
                instance.last_heard = time.monotonic()
                samples, chunk = result.as_numpy("audio"), ChunkInfo(*result.as_numpy("chunk").tolist())
                if not received:
                    starts = result.as_numpy("phoneme_starts").tolist()
                received += len(samples)
                if ends_chunk := received == chunk.samples:
                    number, received = number + 1, 0
                yield Piece(samples, chunk, ends_chunk, starts)
        finally:
            if number < len(order.chunks):
                call.hang_up(cut_short=True)
            else:
                self._idle.append(call)

    async def _next_instance(self) -> _Instance:
        if not self._instances:
            try:
                index = await self._client.get_model_repository_index(client_timeout=LONGEST_SILENCE_SECONDS)
            except InferenceServerException as error:
                logger.error("the engine does not answer: %s", error)
                raise ApiError(500, "worker gone") from None
            others = [model.name for model in index.models if model.name.startswith(f"{TTS.name}_")]
            self._instances = self._instances or deque(map(_Instance, [TTS.name, *others]))
        self._instances.rotate()
        return self._instances[0]

    def _idle_call(self) -> Call:
        while self._idle:
            if not (call := self._idle.pop()).reading.done():
                return call
        call = Call(self._client)
        self._reading.add(call.reading)
        call.reading.add_done_callback(self._reading.discard)
        return call


async def _next_response(call: Call, instance: _Instance) -> InferResult | InferenceServerException:
    """A stream may wait long for its turn, so silence counts only if all on its instance share it."""
    asked_at = time.monotonic()
    response = None
    while (patience := max(asked_at, instance.last_heard) + LONGEST_SILENCE_SECONDS - time.monotonic()) > 0:
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                response = await call.responses.get()
            break
    if response is None:
        logger.error("the engine has %s", "closed the stream" if patience > 0 else "fallen silent")
        raise ApiError(500, "worker gone")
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
    return ApiError(500, "engine error")
