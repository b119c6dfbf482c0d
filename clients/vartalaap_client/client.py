"""The client: text in, audio and words out."""

import asyncio
import itertools
import os
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Self, Unpack

from vartalaap_client.live_text import LiveText
from vartalaap_client.protocol import Options, SpeechError, Word
from vartalaap_client.sockets import Sockets
from vartalaap_client.utterance import Utterance

DEFAULT_URL = "http://127.0.0.1:8000"
PATIENCE_SECONDS = 10
BACKOFF_SECONDS = 0.5


class Client:
    """`url` and `api_key` default to `VARTALAAP_URL` and `VARTALAAP_API_KEY`."""

    def __init__(self, url: str | None = None, api_key: str | None = None) -> None:
        api_key = (api_key or os.environ.get("VARTALAAP_API_KEY", "")).strip()
        if not api_key:
            raise ValueError("no API key: pass api_key, or set VARTALAAP_API_KEY")
        if not (api_key.isascii() and api_key.isprintable()):
            raise ValueError("the API key has a character that no key has")
        self._sockets = Sockets(url or os.environ.get("VARTALAAP_URL") or DEFAULT_URL, api_key)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def connect(self) -> None:
        """Opens a socket ahead of the first utterance, which would otherwise wait for it."""
        async with self._sockets.borrow(PATIENCE_SECONDS):
            pass

    async def aclose(self) -> None:
        await self._sockets.close()

    async def speak(
        self,
        text: str | LiveText,
        *,
        retries: int = 3,
        patience: float = PATIENCE_SECONDS,
        **options: Unpack[Options],
    ) -> AsyncGenerator[bytes | Word, None]:
        """Yields audio and, with `timestamps`, each word before its audio. Close it to interrupt.

        A busy or unreachable server is tried again, but never once speech has begun: it would be heard
        twice. `patience` is the seconds to wait for a connection, and for any answer that is owed.
        """
        live = text if isinstance(text, LiveText) else _whole(text)
        begun = False
        for attempt in itertools.count():
            try:
                async with (
                    self._sockets.borrow(patience) as socket,
                    aclosing(Utterance(socket, live, options, patience).speech()) as speech,
                ):
                    async for item in speech:
                        begun = True
                        yield item
                return
            except SpeechError as error:
                if begun or attempt >= retries or not error.retryable:
                    raise
                await asyncio.sleep(error.retry_after or attempt * BACKOFF_SECONDS)


def _whole(text: str) -> LiveText:
    live = LiveText()
    live.append(text)
    live.end()
    return live
