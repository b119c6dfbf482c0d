"""What stands between a client's TCP connection and uvicorn.

uvicorn parses at one go all that has arrived, waits for ever for a first request, and answers pings whether
or not the answers are read. One client could so hold up a worker's other callers, or fill its memory.
"""

import asyncio
import resource
import time
from typing import Any, cast

from vartalaap.ration import Ration

# Longer than the pause between a bot's turns, so that it keeps its connection.
REQUEST_SECONDS = 75
MOST_IN_LOBBY = 4096
SLICE_BYTES = 2048
# After a burst, parsing what one client sends may take this share of the time.
PARSING_SHARE = 0.02
# No slice is worth more. If it took longer, the worker was not running.
SLICE_SECONDS = 0.01
# A client that leaves this much unread is not listened to either.
UNSENT_BYTES = 1 << 19


class Lobby:
    """The connections that owe us a request. They have shown no key, so none may stay long or crowd it."""

    def __init__(self) -> None:
        files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        self._room = min(MOST_IN_LOBBY, files // 4)
        self._deadlines: dict[Wire, asyncio.TimerHandle] = {}

    def enter(self, wire: "Wire") -> None:
        self.leave(wire)
        self._deadlines[wire] = asyncio.get_running_loop().call_later(REQUEST_SECONDS, wire.close)
        if len(self._deadlines) > self._room:
            next(iter(self._deadlines)).close()

    def leave(self, wire: "Wire") -> None:
        if deadline := self._deadlines.pop(wire, None):
            deadline.cancel()


class Wire(asyncio.Protocol, asyncio.Transport):
    """A protocol to the connection, and a transport to uvicorn. It passes input on a slice at a time."""

    _transport: asyncio.Transport

    def __init__(self, protocol: asyncio.Protocol, lobby: Lobby) -> None:
        self._protocol = protocol
        self._lobby = lobby
        self._received = bytearray()
        self._paused = False
        self._ration = Ration(PARSING_SHARE)
        self._next_slice: asyncio.Handle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._protocol.connection_made(self)
        self._lobby.enter(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._lobby.leave(self)
        self._protocol.connection_lost(exc)
        # It refers to us, and the cycle would keep its buffers until the next full collection.
        self._protocol = asyncio.Protocol()

    def data_received(self, data: bytes) -> None:
        self._received += data
        if not self._next_slice:
            self._pass_on()
        if self._received:
            self._transport.pause_reading()

    def pause_writing(self) -> None:
        self._protocol.pause_writing()

    def resume_writing(self) -> None:
        self._protocol.resume_writing()
        self._plan_next_slice()

    def pause_reading(self) -> None:
        self._paused = True

    def resume_reading(self) -> None:
        self._paused = False
        self._plan_next_slice()

    def set_protocol(self, protocol: asyncio.BaseProtocol) -> None:
        self._protocol = cast(asyncio.Protocol, protocol)

    def write(self, data: bytes | bytearray | memoryview) -> None:
        self._transport.write(data)

    def close(self) -> None:
        self._lobby.leave(self)
        self._transport.close()

    def get_write_buffer_size(self) -> int:
        return self._transport.get_write_buffer_size()

    def is_closing(self) -> bool:
        return self._transport.is_closing()

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._transport.get_extra_info(name, default)

    def _is_wanted(self) -> bool:
        return not (
            self._paused or self.is_closing() or self._transport.get_write_buffer_size() > UNSENT_BYTES
        )

    def _pass_on(self) -> None:
        self._next_slice = None
        if self._is_wanted() and not self._ration.rest_seconds:
            started = time.perf_counter()
            piece = bytes(self._received[:SLICE_BYTES])
            del self._received[:SLICE_BYTES]
            try:
                self._protocol.data_received(piece)
            except Exception:
                self._transport.abort()
                raise
            self._ration.spend(min(time.perf_counter() - started, SLICE_SECONDS))
            if not (self._received or self.is_closing()):
                self._transport.resume_reading()
        self._plan_next_slice()

    def _plan_next_slice(self) -> None:
        if self._received and not self._next_slice and self._is_wanted():
            self._next_slice = asyncio.get_running_loop().call_later(self._ration.rest_seconds, self._pass_on)
