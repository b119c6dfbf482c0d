"""The soak's callers. Each order is heard twice, in different company, and must sound the same."""

import asyncio
import random
import time
import uuid
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any

import aiohttp

from perf.load.clients import PATIENCE_SECONDS, Failed, Refused, check_status, frames_of
from perf.load.traffic import RETRY_SECONDS
from perf.local_server import Api
from perf.soak.orders import Menu, Order, is_same_speech

ABANDONED = 0.1
# Orders that have been heard once. Their second hearing comes about this many utterances later.
MOST_UNMATCHED = 8
LIVE_PIECE_CHARACTERS = 12


@dataclass
class Tally:
    outcomes: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    # What each request may have cost, by its id. Any other must have cost nothing.
    prices: dict[str, range] = field(default_factory=dict)


class Callers:
    def __init__(self, api: Api, chance: random.Random) -> None:
        self.tally = Tally()
        self._api = api
        self._chance = chance
        self._menu = Menu(api.get("/v1/voices").json()["voices"], chance)
        self._unmatched: list[tuple[Order, bytes]] = []

    async def run(self, count: int, seconds: float) -> None:
        ends_at = time.monotonic() + seconds
        await asyncio.gather(*(self._keep_calling(ends_at) for _ in range(count)))

    async def _keep_calling(self, ends_at: float) -> None:
        headers, timeout = {"x-api-key": self._api.key}, aiohttp.ClientTimeout(sock_read=PATIENCE_SECONDS)
        async with aiohttp.ClientSession(self._api.url, headers=headers, timeout=timeout) as session:
            while (goes_on := time.monotonic() < ends_at) or self._unmatched:
                if goes_on and self._chance.random() < ABANDONED:
                    await self._hear(session, self._menu.draw(), abandons=True)
                elif goes_on and len(self._unmatched) < MOST_UNMATCHED:
                    if audio := await self._hear(session, order := self._menu.draw()):
                        self._unmatched.append((order, audio))
                else:
                    await self._match(
                        session, *self._unmatched.pop(self._chance.randrange(len(self._unmatched)))
                    )

    async def _match(self, session: aiohttp.ClientSession, order: Order, first: bytes) -> None:
        if second := await self._hear(session, order):
            self.tally.outcomes["pairs compared"] += 1
            if not await asyncio.to_thread(is_same_speech, first, second, order.format):
                self.tally.faults.append(
                    f"two hearings differ, of {len(first)} and {len(second)} bytes: {order}"
                )

    async def _hear(self, session: aiohttp.ClientSession, order: Order, abandons: bool = False) -> bytes:
        """Asks until it is not refused. Gives nothing if it fails."""
        speak = _over_socket if order.interface in ("socket", "live") else _over_http
        while True:
            request_id, audio = uuid.uuid4().hex, bytearray()
            try:
                async with aclosing(
                    speak(session, order, order.options | {"request_id": request_id})
                ) as frames:
                    async for frame in frames:
                        audio += frame
                        if abandons:
                            break
                if not audio:
                    raise Failed("no audio")
            except Refused:
                self.tally.outcomes["refused as busy"] += 1
                await asyncio.sleep(RETRY_SECONDS)
            except (Failed, aiohttp.ClientError, OSError) as error:
                self.tally.faults.append(f"{error!r} after {len(audio)} bytes: {order}")
                return b""
            else:
                self.tally.outcomes["abandoned" if abandons else "heard to the end"] += 1
                # Live text that is abandoned costs as much as had arrived.
                least = 1 if abandons and order.interface == "live" else len(order.text)
                self.tally.prices[request_id] = range(least, len(order.text) + 1)
                return bytes(audio)


async def _over_http(
    session: aiohttp.ClientSession, order: Order, fields: dict[str, Any]
) -> AsyncGenerator[bytes, None]:
    if order.interface == "openai":
        path, body = "/v1/audio/speech", {"input": order.text, "response_format": order.format}
    else:
        path, body = "/v1/tts", {"text": order.text, "stream": order.interface == "rest", **_format(order)}
    async with session.post(path, json=body | fields) as response:
        await check_status(response)
        async for data in response.content.iter_any():
            yield data


async def _over_socket(
    session: aiohttp.ClientSession, order: Order, fields: dict[str, Any]
) -> AsyncGenerator[bytes, None]:
    fields, text = fields | _format(order), order.text
    messages = [{"text": text}]
    if order.interface == "live":
        starts = range(0, len(text), LIVE_PIECE_CHARACTERS)
        messages = [{"type": "append", "text": text[at : at + LIVE_PIECE_CHARACTERS]} for at in starts]
        messages.append({"type": "end"})
    async with session.ws_connect("/v1/tts/stream") as socket:
        for message in messages:
            await socket.send_json(message | fields)
            await asyncio.sleep(0.005)
        async for frame in frames_of(socket):
            yield frame


def _format(order: Order) -> dict[str, str]:
    return {"format" if order.format in ("pcm16", "wav", "opus") else "output_format": order.format}
