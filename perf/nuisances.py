"""Clients that misbehave, for showing that a server of our own bears them. None of them ever reads."""

import json
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from urllib.parse import urlsplit

from websockets.frames import Frame, Opcode

from perf.local_server import Api

LONG_TEXT = "".join(
    islice(cycle("The papers are ready, so please collect them from the front desk today. "), 4000)
)
# Some 25 MB of audio.
LONG_REQUEST = {"text": LONG_TEXT, "voice": "kiara", "output_format": "pcm_48000", "seed": 1}
UPGRADE = "connection: upgrade\r\nupgrade: websocket\r\nsec-websocket-version: 13\r\n"

Opening = Callable[[Api, socket.socket], None]


@contextmanager
def connection(api: Api) -> Iterator[socket.socket]:
    """With little room for what it is sent, as across a network."""
    with socket.socket() as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
        client.settimeout(30)
        client.connect(("127.0.0.1", urlsplit(api.url).port))
        yield client


def _head(api: Api, line: str, more: str = "") -> bytes:
    return f"{line} HTTP/1.1\r\nhost: localhost\r\nx-api-key: {api.key}\r\n{more}\r\n".encode()


def _frame(opcode: Opcode, data: bytes, fin: bool = True) -> bytes:
    return Frame(opcode, data, fin).serialize(mask=True)


_LONG_MESSAGE = _frame(Opcode.TEXT, json.dumps(LONG_REQUEST).encode())


def upgrade(api: Api, client: socket.socket) -> None:
    client.sendall(_head(api, "GET /v1/tts/stream", f"{UPGRADE}sec-websocket-key: {'A' * 22}==\r\n"))
    if not (answer := client.recv(4096)).startswith(b"HTTP/1.1 101"):
        raise ConnectionError(answer.decode())


def ask_over_rest(api: Api, client: socket.socket) -> None:
    body = json.dumps(LONG_REQUEST).encode()
    client.sendall(_head(api, "POST /v1/tts", f"content-length: {len(body)}\r\n") + body)


def ask_over_socket(api: Api, client: socket.socket) -> None:
    upgrade(api, client)
    client.sendall(_LONG_MESSAGE)


# Each makes its opening, and gives what it then sends over and over.
Flood = Callable[[Api, socket.socket], bytes]


def _on_a_socket(repeated: bytes, first: bytes = b"") -> Flood:
    def flood(api: Api, client: socket.socket) -> bytes:
        upgrade(api, client)
        client.sendall(first)
        return repeated

    return flood


def _endless_header(_: Api, client: socket.socket) -> bytes:
    client.sendall(b"GET /health HTTP/1.1\r\nx-long: ")
    return b"a"


FLOODS: dict[str, Flood] = {
    "long requests": _on_a_socket(_LONG_MESSAGE),
    "long requests, each cancelled": _on_a_socket(_LONG_MESSAGE + _frame(Opcode.TEXT, b'{"type": "cancel"}')),
    "malformed messages": _on_a_socket(_frame(Opcode.TEXT, b"?")),
    "flushes": _on_a_socket(_frame(Opcode.TEXT, b'{"type": "flush", "request_id": "t"}')),
    "pings": _on_a_socket(_frame(Opcode.PING, bytes(125))),
    "empty fragments": _on_a_socket(_frame(Opcode.CONT, b"", False), first=_frame(Opcode.TEXT, b"", False)),
    "pipelined requests": lambda api, _: _head(api, "GET /v1/voices"),
    "header bytes": _endless_header,
}


def pour(client: socket.socket, repeated: bytes, megabytes: int, seconds: float) -> bool:
    """Whether the server took that much in that time, without hanging up."""
    client.settimeout(seconds)
    with suppress(TimeoutError, ConnectionError):
        client.sendall(repeated * ((megabytes << 20) // len(repeated)))
        return True
    return False
