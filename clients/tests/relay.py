"""Stands between a client and the real server, to record what passes and to bring about faults."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

# More utterances than the server lets wait on one socket.
CROWD = 260


class Relay:
    def __init__(self, api):
        self._api = api
        self.sockets = []
        self.sent = []
        self.events = []
        self.audio = b""
        # This many utterances will find the server's queue full.
        self.refusals = 0
        self.mute = False
        self.cut_at_next_message = False

    @asynccontextmanager
    async def running(self):
        async with serve(self._connect, "127.0.0.1", 0) as server:
            self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            yield self

    def cut(self):
        for socket in self.sockets:
            socket.transport.abort()

    def of_type(self, kind):
        return [event for event in self.events if event["type"] == kind]

    @property
    def spoken(self):
        return " ".join(event["text"] for event in self.of_type("chunk"))

    async def _connect(self, client):
        self.sockets.append(client)
        url = self._api.url.replace("http", "ws", 1) + client.request.path
        headers = {"x-api-key": client.request.headers["x-api-key"]}
        async with connect(url, additional_headers=headers, max_queue=None) as server:
            answers = asyncio.create_task(self._answer(server, client))
            with suppress(ConnectionClosed):
                async for message in client:
                    await self._ask(server, message)
            answers.cancel()

    async def _ask(self, server, message):
        if self.cut_at_next_message:
            self.cut_at_next_message = False
            self.cut()
        elif not self.mute:
            self.sent.append(fields := json.loads(message))
            crowded = self.refusals and "timestamps" in fields
            for count in range(CROWD if crowded else 0):
                await server.send(json.dumps({"type": "append", "request_id": f"crowd-{count}", "text": ""}))
            await server.send(message)
            if crowded:
                self.refusals -= 1
                await server.send(json.dumps({"type": "cancel"}))

    async def _answer(self, server, client):
        with suppress(ConnectionClosed):
            async for message in server:
                if isinstance(message, bytes):
                    self.audio += message
                elif (event := json.loads(message))["request_id"].startswith("crowd"):
                    continue
                else:
                    self.events.append(event)
                await client.send(message)
