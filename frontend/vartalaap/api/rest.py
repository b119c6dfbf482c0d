"""`POST /v1/tts`."""

from collections.abc import AsyncIterator, Callable
from typing import Any

from litestar import post
from litestar.types import ASGIApp, Receive, Scope, Send

from vartalaap.accounts.keys import Key
from vartalaap.api.auth import authenticate, service_of
from vartalaap.api.http import HttpRequest, body_fields, encoded
from vartalaap.api.race import first_of
from vartalaap.audio.encoders import encoder_for
from vartalaap.errors import ApiError
from vartalaap.events import Audio, Header, Output
from vartalaap.metrics import Interface
from vartalaap.report import Report
from vartalaap.request import SpeechRequest, parse_speech, request_id_in
from vartalaap.utterance import speaking

Repack = Callable[[AsyncIterator[Output]], AsyncIterator[Output]]
# From a body's fields: what to speak, and how to wrap the audio if it is not sent bare.
Translate = Callable[[dict[str, Any]], tuple[SpeechRequest, Repack | None]]


@post("/v1/tts")
async def tts(request: HttpRequest) -> ASGIApp:
    return audio_response(request, "rest", lambda fields: (parse_speech(fields), None))


def audio_response(request: HttpRequest, interface: Interface, translate: Translate) -> ASGIApp:
    """Answers in plain ASGI, as the status waits for the first frame and the client may leave before it."""

    async def respond(_: Scope, receive: Receive, send: Send) -> None:
        exchange = _Exchange(request, interface, send)
        try:
            await exchange.answer(translate, receive)
        except ApiError:
            # uvicorn drops a connection whose body is left unfinished, so the client sees the failure.
            if not exchange.started:
                raise

    return respond


class _Exchange:
    def __init__(self, request: HttpRequest, interface: Interface, send: Send) -> None:
        self.started = False
        self._request = request
        self._send = send
        self._service = service_of(request)
        self._report = Report(self._service.metrics, interface)

    async def answer(self, translate: Translate, receive: Receive) -> None:
        with self._report as report:
            self._service.refuse_if_draining()
            key = await authenticate(self._request)
            report.key_id = key.id
            speech, repack = await self._read(translate, key)
            with speaking(self._service, speech, key, report) as spoken:
                output = repack(spoken) if repack else spoken
                delivery = (
                    self._stream(output, speech) if speech.stream else self._buffer(output, speech, key)
                )
                await first_of(delivery, _left(receive))

    async def _read(self, translate: Translate, key: Key) -> tuple[SpeechRequest, Repack | None]:
        fields = await body_fields(self._request, key)
        # Settled first, so that a refusal is logged and answered under it too.
        self._report.request_id = self._request.state.request_id = request_id = request_id_in(fields)
        speech, repack = translate(fields)
        speech.request_id = request_id
        return speech, repack

    async def _stream(self, output: AsyncIterator[Output], speech: SpeechRequest) -> None:
        async for item in output:
            if isinstance(item, Header):
                await self._start(speech, item.content_type)
            if isinstance(item, Header | Audio):
                await self._write(item.data)
        await self._finish()

    async def _buffer(self, output: AsyncIterator[Output], speech: SpeechRequest, key: Key) -> None:
        frames = [item async for item in output if isinstance(item, Audio)]
        encoder = encoder_for(speech.encoding)
        parts = [encoder.header(sum(frame.samples for frame in frames)), *(frame.data for frame in frames)]
        with self._service.quotas.memory(key, size := sum(map(len, parts))):
            await self._start(speech, encoder.content_type, **{"content-length": str(size)})
            for part in parts:
                await self._write(part)
        await self._finish()

    async def _start(self, speech: SpeechRequest, content_type: str, **extra: str) -> None:
        headers = {
            "content-type": content_type,
            "x-request-id": speech.request_id.strip(),
            "cache-control": "no-store",
            # Tells nginx to pass each frame on at once.
            "x-accel-buffering": "no",
        }
        self.started = True
        await self._send({"type": "http.response.start", "status": 200, "headers": encoded(headers | extra)})

    async def _write(self, data: bytes) -> None:
        await self._send({"type": "http.response.body", "body": data, "more_body": True})

    async def _finish(self) -> None:
        await self._send({"type": "http.response.body", "body": b"", "more_body": False})
        self._report.delivered = True


async def _left(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
