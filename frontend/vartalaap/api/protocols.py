"""uvicorn's HTTP and WebSocket protocols, with a bound on all that a client can make them keep."""

import socket
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame

from vartalaap.api.http import IDLE_SECONDS
from vartalaap.api.wire import Lobby, Wire

MAX_HEADER_BYTES = 1 << 16
MAX_PIPELINED = 128
MAX_FRAGMENTS = 8192
# The kernel would hold 4 MB for each client that does not read, out of a pool that all connections share.
KERNEL_UNSENT_BYTES = 1 << 17
# Linux's number for the option, which conda-forge's Python has no name for.
TCP_NOTSENT_LOWAT = 25


def bound_sending(listener: socket.socket) -> None:
    """Has the kernel drop clients that take nothing or have vanished. Connections inherit these options."""
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(IDLE_SECONDS * 1000))
    listener.setsockopt(socket.IPPROTO_TCP, TCP_NOTSENT_LOWAT, KERNEL_UNSENT_BYTES)


def http_on_a_wire(lobby: Lobby, **uvicorns: Any) -> Wire:
    return Wire(_Http(lobby, **uvicorns), lobby)


class _Http(HttpToolsProtocol):
    def __init__(self, lobby: Lobby, **uvicorns: Any) -> None:
        super().__init__(**uvicorns)
        self._lobby = lobby
        self._header_bytes = 0

    def data_received(self, data: bytes) -> None:
        self._header_bytes += len(data)
        if self._header_bytes > MAX_HEADER_BYTES:
            self.send_400_response(f"The headers are larger than {MAX_HEADER_BYTES} bytes.")
        elif len(self.pipeline) > MAX_PIPELINED:
            self.transport.close()
        else:
            super().data_received(data)

    def on_headers_complete(self) -> None:
        self._lobby.leave(cast(Wire, self.transport))
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        super().on_message_complete()

    def on_response_complete(self) -> None:
        # uvicorn's own timer is stopped for good by the first byte of the next request.
        if not (self.pipeline or self.transport.is_closing()):
            self._lobby.enter(cast(Wire, self.transport))
        super().on_response_complete()


class WebSockets(WebSocketsSansIOProtocol):
    def handle_cont(self, event: Frame) -> None:
        # Empty fragments never add up to the limit on a message's size.
        if len(self.frames) < MAX_FRAGMENTS:
            super().handle_cont(event)
        else:
            self.transport.close()
