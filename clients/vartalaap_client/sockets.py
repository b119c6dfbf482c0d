"""Open sockets, kept between utterances."""

import json
import logging
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidHandshake, InvalidStatus
from websockets.http11 import Response
from websockets.protocol import State

from vartalaap_client.protocol import SpeechError, reason_in

# At the debug level, websockets logs the key and the text.
_LOGGER = logging.getLogger(__name__)
_LOGGER.setLevel(logging.INFO)


class Sockets:
    """Each utterance has a socket to itself, so one that waits for its text holds up no other."""

    def __init__(self, url: str, api_key: str) -> None:
        if not re.match("(http|ws)s?://", url):
            raise ValueError("url must start with http://, https://, ws:// or wss://")
        self._url = re.sub("^http", "ws", url).rstrip("/") + "/v1/tts/stream"
        self._api_key = api_key
        self._idle: list[ClientConnection] = []
        self._closed = False

    @asynccontextmanager
    async def borrow(self, patience: float) -> AsyncIterator[ClientConnection]:
        self._idle = [socket for socket in self._idle if socket.state is State.OPEN]
        socket = self._idle.pop() if self._idle else await self._open(patience)
        try:
            yield socket
        finally:
            self._idle.append(socket)
            if self._closed:
                await self.close()

    async def close(self) -> None:
        """A socket that is in use is closed when it comes back."""
        self._closed = True
        while self._idle:
            await self._idle.pop().close()

    async def _open(self, patience: float) -> ClientConnection:
        try:
            return await connect(
                self._url,
                additional_headers={"x-api-key": self._api_key},
                compression=None,
                logger=_LOGGER,
                open_timeout=patience,
                close_timeout=1,
                # Unread audio must not keep the answers to pings waiting.
                max_queue=None,
            )
        except InvalidStatus as refusal:
            raise self._refusal(refusal.response) from None
        except (OSError, EOFError, InvalidHandshake) as cause:
            raise SpeechError(f"cannot connect to {self._url}: {cause!r}") from cause

    def _refusal(self, response: Response) -> SpeechError:
        status = response.status_code
        # A proxy's answer may be anything.
        with suppress(ValueError, TypeError):
            if status in (401, 503) and (reason := reason_in(json.loads(response.body))):
                return SpeechError(reason, status, float(response.headers.get("retry-after", 0)))
        return SpeechError(f"{self._url} answered {status}", status)
