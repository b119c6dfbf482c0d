"""`WS /v1/tts/stream`: many utterances on one connection, served in order."""

import asyncio
import time
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from litestar import WebSocket, websocket
from litestar.exceptions import WebSocketDisconnect

from vartalaap.admission import Busy
from vartalaap.api.auth import authenticate, service_of
from vartalaap.api.http import IDLE_SECONDS, error_response
from vartalaap.api.race import first_of
from vartalaap.errors import ApiError, Timeout
from vartalaap.events import Event, Failure, Output
from vartalaap.request import SpeechRequest, parse_speech, read_fields, request_id_in
from vartalaap.utterance import speaking

Socket = WebSocket[Any, Any, Any]

MAX_QUEUED = 256


class _Turn(NamedTuple):
    request_id: str
    # A refusal waits its turn too, so that answers come in the order of the messages.
    request: SpeechRequest | ApiError
    received_at: float


@websocket("/v1/tts/stream")
async def tts_stream(socket: Socket) -> None:
    try:
        await authenticate(socket)
    except ApiError as error:
        await _refuse_upgrade(socket, error)
        return
    await socket.accept()
    turns: asyncio.Queue[_Turn] = asyncio.Queue(MAX_QUEUED)
    # Sending to a client that has just left raises an OSError, and so does our idle limit.
    with suppress(WebSocketDisconnect, OSError):
        await first_of(_listen(socket, turns), _answer(socket, turns))


async def _refuse_upgrade(socket: Socket, error: ApiError) -> None:
    """Litestar can only close, which clients see as 403. ASGI's denial extension sends a real response."""
    response = error_response(socket, error)
    body = msgspec.json.encode(response.content)
    headers = {"content-type": "application/json", "content-length": str(len(body)), **response.headers}
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await socket.receive()
    await socket.send({"type": "websocket.http.response.start", "status": error.status, "headers": encoded})
    await socket.send({"type": "websocket.http.response.body", "body": body, "more_body": False})


async def _listen(socket: Socket, turns: asyncio.Queue[_Turn]) -> None:
    while (message := await socket.receive())["type"] == "websocket.receive":
        turn = _read_turn(message.get("text"))
        if turns.full():
            await _send(socket, _failure(turn.request_id, Busy()))
        else:
            turns.put_nowait(turn)


def _read_turn(text: str | None) -> _Turn:
    received_at = time.perf_counter()
    fields: dict[str, Any] = {}
    try:
        if text is None:
            raise ApiError(400, "expected a JSON text message")
        fields = read_fields(text)
        # A message stream has no room for a container, and always streams.
        downgrade = {"format": "pcm16"} if fields.get("format", "wav") == "wav" else {}
        request = parse_speech(fields | downgrade | {"stream": True})
    except ApiError as error:
        # A new error, as this one's traceback would keep the whole message alive in the queue.
        return _Turn(request_id_in(fields), ApiError(error.status, error.message), received_at)
    return _Turn(request.request_id, request, received_at)


async def _answer(socket: Socket, turns: asyncio.Queue[_Turn]) -> None:
    while True:
        turn = await turns.get()
        try:
            # For every utterance, so that a revoked key stops working on open sockets too.
            key = await authenticate(socket)
            if isinstance(turn.request, ApiError):
                raise turn.request
            with speaking(service_of(socket), turn.request, key, turn.received_at) as output:
                async for item in output:
                    await _send(socket, item)
        except ApiError as error:
            await _send(socket, _failure(turn.request_id, error))


def _failure(request_id: str, error: ApiError) -> Failure:
    if isinstance(error, Timeout):
        return Failure(request_id, error.message)
    return Failure(
        request_id, "busy" if isinstance(error, Busy) else error.message, error.status, error.retry_after
    )


async def _send(socket: Socket, item: Output) -> None:
    async with asyncio.timeout(IDLE_SECONDS):
        if isinstance(item, Event):
            await socket.send_text(msgspec.json.encode(item))
        elif item.data:
            await socket.send_bytes(item.data)
