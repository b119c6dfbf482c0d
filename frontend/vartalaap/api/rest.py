"""`POST /v1/tts`."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable

from litestar import post
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from vartalaap.accounts.keys import Key
from vartalaap.api.auth import authenticate, service_of
from vartalaap.api.http import IDLE_SECONDS, HttpRequest, body_fields
from vartalaap.api.race import first_of
from vartalaap.audio.encoders import encoder_for
from vartalaap.errors import ApiError
from vartalaap.events import Audio, Header, Output
from vartalaap.request import SpeechRequest, parse_speech
from vartalaap.utterance import speaking

logger = logging.getLogger(__name__)


@post("/v1/tts")
async def tts(request: HttpRequest) -> ASGIApp:
    received_at = time.perf_counter()
    key = await authenticate(request)
    return audio_response(request, parse_speech(await body_fields(request)), key, received_at)


def audio_response(
    request: HttpRequest,
    speech: SpeechRequest,
    key: Key,
    received_at: float,
    repack: Callable[[AsyncIterator[Output]], AsyncIterator[Output]] = lambda output: output,
) -> ASGIApp:
    """Answers in plain ASGI, as the status waits for the first frame and the client may leave before it."""

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        with speaking(service_of(request), speech, key, received_at) as output:
            await first_of(_AudioResponse(speech, send).deliver(repack(output)), _left(receive))

    return respond


async def _left(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


class _AudioResponse:
    def __init__(self, speech: SpeechRequest, send: Send) -> None:
        self._speech = speech
        self._send = send
        self._started = False

    async def deliver(self, output: AsyncIterator[Output]) -> None:
        try:
            await (self._stream(output) if self._speech.stream else self._buffer(output))
        except (ApiError, TimeoutError) as error:
            if not self._started:
                raise
            # The server drops a connection whose body is left unfinished, so the client sees the failure.
            logger.warning("request %r was cut short: %r", self._speech.request_id, error)

    async def _stream(self, output: AsyncIterator[Output]) -> None:
        async for item in output:
            if isinstance(item, Header):
                await self._start(item.content_type)
            if isinstance(item, Header | Audio):
                await self._write(item.data)
        await self._write(b"", more=False)

    async def _buffer(self, output: AsyncIterator[Output]) -> None:
        frames = [item async for item in output if isinstance(item, Audio)]
        encoder = encoder_for(self._speech.encoding)
        body = b"".join(
            [encoder.header(sum(frame.samples for frame in frames)), *(frame.data for frame in frames)]
        )
        await self._start(encoder.content_type, **{"content-length": str(len(body))})
        await self._write(body, more=False)

    async def _start(self, content_type: str, **extra: str) -> None:
        headers = {
            "content-type": content_type,
            "x-request-id": self._speech.request_id.strip(),
            "cache-control": "no-store",
            # Tells nginx to pass each frame on at once.
            "x-accel-buffering": "no",
        }
        encoded = [(name.encode(), value.encode()) for name, value in (headers | extra).items()]
        self._started = True
        await self._send({"type": "http.response.start", "status": 200, "headers": encoded})

    async def _write(self, data: bytes, more: bool = True) -> None:
        message: Message = {"type": "http.response.body", "body": data, "more_body": more}
        async with asyncio.timeout(IDLE_SECONDS):
            await self._send(message)
