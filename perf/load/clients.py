"""Callers of the public API that keep only the times and sizes of what they hear."""

import time
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

import aiohttp
import msgspec

from perf.listening import HEAD_START_SECONDS
from perf.texts import Line

# Both interfaces default to 16-bit samples at 24 kHz.
BYTES_PER_SECOND = 48_000
WAV_HEADER_BYTES = 44
PATIENCE_SECONDS = 130


class Refused(Exception):
    """A 503."""


class Failed(Exception):
    """Any other answer that is not the whole speech."""


@dataclass
class Call:
    """One utterance. Times are on the monotonic clock, which all processes share."""

    asked_at: float
    first_audio_s: float | None = None
    # When a listener who started 100 ms after the first frame will have played all that has come.
    plays_until: float = 0.0
    stalled: bool = False
    refused_after_s: float | None = None
    failure: str | None = None

    def hear(self, seconds: float, now: float) -> None:
        if self.first_audio_s is None:
            self.first_audio_s = now - self.asked_at
            self.plays_until = now + HEAD_START_SECONDS
        self.stalled |= now > self.plays_until
        self.plays_until = max(now, self.plays_until) + seconds


@dataclass
class Record:
    started_at: float
    calls: list[Call] = field(default_factory=list)
    # Audio seconds received, by whole seconds since the start.
    audio_s: Counter[int] = field(default_factory=Counter)


class Client:
    """Connections are kept, and a call opens a new one only if none is idle."""

    def __init__(self, url: str, key: str, over_socket: bool, record: Record) -> None:
        self._url = url.rstrip("/")
        self._record = record
        self._speak = self._over_socket if over_socket else self._over_rest
        self._idle: list[aiohttp.ClientWebSocketResponse] = []
        self._session = aiohttp.ClientSession(
            headers={"x-api-key": key},
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=60),
            timeout=aiohttp.ClientTimeout(sock_connect=PATIENCE_SECONDS, sock_read=PATIENCE_SECONDS),
        )

    async def aclose(self) -> None:
        await self._session.close()

    async def call(self, line: Line, asked_at: float) -> Call:
        self._record.calls.append(call := Call(asked_at))
        try:
            async for size in self._speak(line._asdict()):
                now, seconds = time.monotonic(), size / BYTES_PER_SECOND
                call.hear(seconds, now)
                self._record.audio_s[int(now - self._record.started_at)] += seconds
            if call.first_audio_s is None:
                raise Failed("no audio")
        except Refused:
            call.refused_after_s = time.monotonic() - asked_at
        except (Failed, aiohttp.ClientError, OSError) as error:
            call.failure = str(error) or type(error).__name__
        return call

    async def _over_rest(self, request: dict[str, str]) -> AsyncIterator[int]:
        async with self._session.post(self._url + "/v1/tts", json=request) as response:
            await check_status(response)
            await response.content.readexactly(WAV_HEADER_BYTES)
            async for data in response.content.iter_any():
                yield len(data)

    async def _over_socket(self, request: dict[str, str]) -> AsyncIterator[int]:
        while self._idle and self._idle[-1].closed:
            self._idle.pop()
        socket = (
            self._idle.pop() if self._idle else await self._session.ws_connect(self._url + "/v1/tts/stream")
        )
        await socket.send_json(request)
        try:
            async for frame in frames_of(socket):
                yield len(frame)
        except Refused:
            self._idle.append(socket)
            raise
        except Failed:
            await socket.close()
            raise
        self._idle.append(socket)


async def check_status(response: aiohttp.ClientResponse) -> None:
    if response.status != 200:
        body = await response.text()
        raise Refused if response.status == 503 else Failed(f"{response.status} {body[:100]}")


async def frames_of(socket: aiohttp.ClientWebSocketResponse) -> AsyncIterator[bytes]:
    """One utterance's audio, up to its `end`."""
    while True:
        message = await socket.receive(PATIENCE_SECONDS)
        if message.type is aiohttp.WSMsgType.BINARY:
            yield message.data
        elif message.type is not aiohttp.WSMsgType.TEXT:
            raise Failed("the socket closed")
        elif (event := msgspec.json.decode(message.data))["type"] == "error":
            raise Refused if event.get("status") == 503 else Failed(event["error"])
        elif event["type"] == "end":
            return
