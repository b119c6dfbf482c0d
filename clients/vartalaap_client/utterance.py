"""One attempt to have a text spoken, on one socket."""

import asyncio
import json
import uuid
from collections.abc import AsyncGenerator
from contextlib import suppress

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from vartalaap_client.live_text import LiveText
from vartalaap_client.protocol import Options, SpeechError, Word, reason_in


class Utterance:
    def __init__(self, socket: ClientConnection, text: LiveText, options: Options, patience: float) -> None:
        self._id = uuid.uuid4().hex
        self._socket = socket
        self._text = text
        self._options = options
        self._patience = patience

    async def speech(self) -> AsyncGenerator[bytes | Word, None]:
        sender = asyncio.create_task(self._send_text())
        # Until our first event, what arrives is the tail of an utterance that was cancelled.
        started = ended = False
        try:
            while not ended:
                message = await self._receive()
                if isinstance(message, bytes):
                    if started:
                        yield message
                elif (event := json.loads(message))["request_id"] == self._id:
                    started, ended = True, event["type"] == "end"
                    if event["type"] == "error":
                        raise SpeechError(reason_in(event), event.get("status"), event.get("retry_after", 0))
                    for word in event.get("words", ()):
                        yield Word(word["word"], word["start"], word["end"])
        finally:
            sender.cancel()
            if not ended:
                await self._send(type="cancel")

    async def _send_text(self) -> None:
        opening = {**self._options}
        async for message in self._text.messages():
            await self._send(**message, **opening)
            opening = {}

    async def _send(self, **fields: object) -> None:
        # The receiving side reports a lost connection.
        with suppress(ConnectionClosed):
            await self._socket.send(json.dumps({**fields, "request_id": self._id}))

    async def _receive(self) -> str | bytes:
        while True:
            # A server that is waiting for text has every right to be silent.
            owed = self._text.ended
            try:
                async with asyncio.timeout(self._patience):
                    return await self._socket.recv()
            except ConnectionClosed as cause:
                raise SpeechError(f"the connection was lost: {cause}") from cause
            except TimeoutError:
                if owed:
                    await self._socket.close()
                    raise SpeechError(f"the server sent nothing for {self._patience:g} s") from None
