"""Speaks through Triton's `tts` model: one gRPC stream for each utterance."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from tritonclient.grpc.aio import InferenceServerClient, InferInput
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from vartalaap.audio.blocks import Samples
from vartalaap.audio.framing import FRAME_SECONDS
from vartalaap.errors import ApiError
from vartalaap.text.chunker import Chunk
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap.voices.expressions import NEUTRAL, Expression
from vartalaap.voices.voice import Voice
from vartalaap_engine.contract import FRAME_CAP_ERROR, TTS, ChunkInfo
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

    @property
    def pace(self) -> float:
        return self.speed * self.expression.pace

    def max_frames(self, chunk: Chunk) -> int:
        return math.ceil((SPARE_FRAMES + FRAMES_PER_TOKEN * chunk.tokens) / self.pace)


class Piece(NamedTuple):
    samples: Samples
    chunk: ChunkInfo
    ends_chunk: bool


class Engine:
    def __init__(self, address: str) -> None:
        self._client = InferenceServerClient(address)
        # When any stream last got audio, on the monotonic clock.
        self.last_heard = -math.inf

    async def aclose(self) -> None:
        await self._client.close()

    async def speak(self, order: Order) -> AsyncGenerator[Piece, None]:
        """Closing the generator, or cancelling its reader, stops the engine at the next window."""
        responses = self._client.stream_infer(_request(order))
        number = received = 0
        try:
            while number < len(order.chunks):
                result, error = await self._next(responses)
                if error is not None:
                    raise caller_error(error, order, number)
                self.last_heard = time.monotonic()
                samples, chunk = result.as_numpy("audio"), ChunkInfo(*result.as_numpy("chunk").tolist())
                received += len(samples)
                if ends_chunk := received == chunk.samples:
                    number, received = number + 1, 0
                yield Piece(samples, chunk, ends_chunk)
        finally:
            responses.cancel()

    async def _next(self, responses: Any) -> Any:
        """A stream that is well ahead may wait long for its turn, so silence counts only if all share it."""
        response = asyncio.ensure_future(anext(responses))
        try:
            while not (await asyncio.wait([response], timeout=LONGEST_SILENCE_SECONDS))[0]:
                if time.monotonic() - self.last_heard >= LONGEST_SILENCE_SECONDS:
                    raise TimeoutError("it has fallen silent")
            return response.result()
        except (InferenceServerException, StopAsyncIteration, TimeoutError) as error:
            logger.error("the engine is gone: %s", error)
            raise ApiError(500, "worker gone") from None
        finally:
            response.cancel()


async def _request(order: Order) -> AsyncIterator[dict[str, Any]]:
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
    inputs = []
    for name, tensor in TTS.inputs.items():
        array = np.array(values[name], tensor.dtype)
        inputs.append(InferInput(name, array.shape, np_to_triton_dtype(array.dtype)))
        inputs[-1].set_data_from_numpy(array)
    yield {"model_name": TTS.name, "inputs": inputs}


def caller_error(error: InferenceServerException, order: Order, number: int) -> ApiError:
    if FRAME_CAP_ERROR in error.message():
        chunk = order.chunks[number]
        return ApiError(
            500,
            f"chunk {number}: frame cap ({order.max_frames(chunk)} frames for {chunk.tokens} tokens) "
            "reached without end-of-speech — generation did not finish the text",
        )
    # Triton's messages can hold tracebacks, which are not for callers.
    logger.error("the engine failed: %s", error)
    return ApiError(500, "engine error")
