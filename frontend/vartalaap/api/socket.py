"""`WS /v1/tts/stream`: many utterances on one connection, served in order."""

import asyncio
from contextlib import ExitStack, suppress
from typing import Any

import msgspec
from litestar import WebSocket, websocket
from litestar.exceptions import WebSocketDisconnect
from websockets import CloseCode

from vartalaap.accounts.keys import Key
from vartalaap.admission import Busy
from vartalaap.api.auth import authenticate, service_of
from vartalaap.api.conversation import Conversation, Fields, Turn
from vartalaap.api.http import encoded, error_response
from vartalaap.api.race import first_of
from vartalaap.errors import ApiError, Draining, Timeout
from vartalaap.events import Audio, Cancelled, End, Event, Failure, Output
from vartalaap.quotas import OverLimit
from vartalaap.report import Report
from vartalaap.request import read_fields, request_id_named_in
from vartalaap.utterance import speaking
from vartalaap_engine.contract import SAMPLE_RATE

Socket = WebSocket[Any, Any, Any]

MAX_QUEUED = 256


@websocket("/v1/tts/stream")
async def tts_stream(socket: Socket) -> None:
    service = service_of(socket)
    quotas, metrics = service.quotas, service.metrics
    with ExitStack() as held:
        try:
            service.refuse_if_draining()
            key = await authenticate(socket)
            held.enter_context(quotas.sockets.one(key))
        except ApiError as error:
            await _refuse_upgrade(socket, error)
            return
        held.enter_context(metrics.one_more("sockets"))
        connection = _Connection(socket, key, Conversation(held.enter_context(quotas.memory(key))))
        # Sending to a client that has just left raises this.
        with suppress(OSError):
            await socket.accept()
            await first_of(connection.listen(), connection.answer(), connection.close_when_drained())


async def _refuse_upgrade(socket: Socket, error: ApiError) -> None:
    """Litestar can only close, which clients see as 403. ASGI's denial extension sends a real response."""
    service_of(socket).metrics.add("sockets_refused")
    response = error_response(socket, error)
    body = msgspec.json.encode(response.content)
    headers = encoded({"content-type": "application/json", **response.headers})
    await socket.receive()
    await socket.send({"type": "websocket.http.response.start", "status": error.status, "headers": headers})
    await socket.send({"type": "websocket.http.response.body", "body": body, "more_body": False})


class _Connection:
    def __init__(self, socket: Socket, key: Key, conversation: Conversation) -> None:
        self._socket = socket
        self._service = service_of(socket)
        self._key = key
        self._conversation = conversation
        # A `cancel` falls between two messages, so it knows exactly what was sent.
        self._sending = asyncio.Lock()

    async def listen(self) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if turn := await self._take(message.get("text")):
                if self._service.draining.is_set():
                    turn.request = Draining()
                await self._refuse_if_no_room(turn)
            # An idle socket would keep its last message. Nor does receiving yield while others wait.
            del message
            await asyncio.sleep(0)

    async def close_when_drained(self) -> None:
        await self._service.draining.wait()
        await self._conversation.lull()
        # For good, as nothing may be sent after this.
        await self._sending.acquire()
        await self._socket.close(CloseCode.SERVICE_RESTART)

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

    async def _refuse_if_no_room(self, turn: Turn) -> None:
        """At once, and so out of turn. The first in line is looked at when it is served."""
        try:
            if (waiting := len(self._conversation.turns) - 1) > MAX_QUEUED:
                raise OverLimit(f"this socket has {MAX_QUEUED} requests waiting")
            if waiting:
                self._conversation.holding.check()
        except OverLimit as error:
            self._report(turn).close(error)
            await self._tell(turn, _failure(turn.request_id, error))

    async def _serve(self, turn: Turn) -> None:
        try:
            with self._report(turn) as report:
                # For every utterance, so that a revoked key stops working on open sockets too.
                key = await authenticate(self._socket)
                if isinstance(turn.request, ApiError):
                    raise turn.request.bare()
                with speaking(self._service, turn.request, key, report, turn.draft) as output:
                    async for item in output:
                        await self._tell(turn, item)
                report.delivered = not turn.cancelled.is_set()
        except ApiError as error:
            await self._tell(turn, _failure(turn.request_id, error))

    def _report(self, turn: Turn) -> Report:
        report = Report(self._service.metrics, "live" if turn.draft else "socket", turn.received_at)
        report.request_id, report.key_id = turn.request_id, self._key.id
        return report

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
        try:
            if isinstance(item, Event):
                await self._socket.send_text(msgspec.json.encode(item))
            elif item.data:
                await self._socket.send_bytes(item.data)
        except WebSocketDisconnect:
            # As uvicorn says it, when it is the first to learn that the client has left.
            raise ConnectionResetError from None


def _failure(request_id: str, error: ApiError) -> Failure:
    if isinstance(error, Timeout):
        return Failure(request_id, error.message)
    message = "busy" if isinstance(error, Busy) else error.message
    return Failure(request_id, message, error.status, error.retry_after, error.detail)
