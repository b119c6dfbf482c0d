"""`WS /v1/tts/stream`: many utterances on one connection, served in order."""

import asyncio
from contextlib import suppress
from typing import Any

import msgspec
from litestar import WebSocket, websocket
from litestar.exceptions import WebSocketDisconnect

from vartalaap.admission import Busy
from vartalaap.api.auth import authenticate, service_of
from vartalaap.api.conversation import Conversation, Fields, Turn
from vartalaap.api.http import IDLE_SECONDS, error_response
from vartalaap.api.race import first_of
from vartalaap.errors import ApiError, Timeout
from vartalaap.events import Audio, Cancelled, End, Event, Failure, Output
from vartalaap.request import read_fields, request_id_named_in
from vartalaap.utterance import speaking
from vartalaap_engine.contract import SAMPLE_RATE

Socket = WebSocket[Any, Any, Any]

MAX_QUEUED = 256


@websocket("/v1/tts/stream")
async def tts_stream(socket: Socket) -> None:
    try:
        await authenticate(socket)
    except ApiError as error:
        await _refuse_upgrade(socket, error)
        return
    await socket.accept()
    connection = _Connection(socket)
    # Sending to a client that has just left raises an OSError, and so does our idle limit.
    with suppress(WebSocketDisconnect, OSError):
        await first_of(connection.listen(), connection.answer())


async def _refuse_upgrade(socket: Socket, error: ApiError) -> None:
    """Litestar can only close, which clients see as 403. ASGI's denial extension sends a real response."""
    response = error_response(socket, error)
    body = msgspec.json.encode(response.content)
    headers = {"content-type": "application/json", "content-length": str(len(body)), **response.headers}
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await socket.receive()
    await socket.send({"type": "websocket.http.response.start", "status": error.status, "headers": encoded})
    await socket.send({"type": "websocket.http.response.body", "body": body, "more_body": False})


class _Connection:
    def __init__(self, socket: Socket) -> None:
        self._socket = socket
        self._conversation = Conversation()
        # A `cancel` falls between two messages, so it knows exactly what was sent.
        self._sending = asyncio.Lock()

    async def listen(self) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            turn = await self._take(message.get("text"))
            if turn and len(self._conversation.turns) > MAX_QUEUED + 1:
                await self._tell(turn, _failure(turn.request_id, Busy()))

    async def answer(self) -> None:
        while True:
            turn = await self._conversation.first_turn()
            await first_of(self._serve(turn), turn.cancelled.wait())

    async def _take(self, text: str | None) -> Turn | None:
        """Acts on a message. Returns the turn that it opens, if any."""
        fields: Fields = {}
        try:
            if text is None:
                raise ApiError(400, "expected a JSON text message")
            fields = read_fields(text)
            match fields.get("type"):
                case "append" | "flush" | "end":
                    return self._conversation.write(request_id_named_in(fields), fields)
                case "cancel":
                    await self._cancel(request_id_named_in(fields) if "request_id" in fields else "")
                    return None
            return self._conversation.request(fields)
        except ApiError as error:
            return self._conversation.refuse(fields, error)

    async def _cancel(self, request_id: str) -> None:
        async with self._sending:
            turns = [turn for turn in self._conversation.turns if request_id in ("", turn.request_id)]
            for turn in turns:
                turn.cancelled.set()
                self._conversation.close(turn)
            for turn in turns:
                await self._send(Cancelled(turn.request_id, round(turn.sent_samples / SAMPLE_RATE, 3), True))
            if not turns:
                await self._send(Cancelled(request_id, audio_s=0, stopped=False))

    async def _serve(self, turn: Turn) -> None:
        try:
            # For every utterance, so that a revoked key stops working on open sockets too.
            key = await authenticate(self._socket)
            if isinstance(turn.request, ApiError):
                raise turn.request
            with speaking(
                service_of(self._socket), turn.request, key, turn.received_at, turn.draft
            ) as output:
                async for item in output:
                    await self._tell(turn, item)
        except ApiError as error:
            await self._tell(turn, _failure(turn.request_id, error))

    async def _tell(self, turn: Turn, item: Output) -> None:
        async with self._sending:
            if turn not in self._conversation.turns:
                return
            if isinstance(item, End | Failure):
                self._conversation.close(turn)
            elif isinstance(item, Audio):
                turn.sent_samples += item.samples
            await self._send(item)

    async def _send(self, item: Output) -> None:
        async with asyncio.timeout(IDLE_SECONDS):
            if isinstance(item, Event):
                await self._socket.send_text(msgspec.json.encode(item))
            elif item.data:
                await self._socket.send_bytes(item.data)


def _failure(request_id: str, error: ApiError) -> Failure:
    if isinstance(error, Timeout):
        return Failure(request_id, error.message)
    return Failure(
        request_id, "busy" if isinstance(error, Busy) else error.message, error.status, error.retry_after
    )
