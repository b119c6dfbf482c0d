"""Ways to call on the engine client."""

import asyncio
from contextlib import aclosing, asynccontextmanager


async def listen(engine, order, entry=None):
    async with aclosing(engine.speak(order, entry)) as pieces:
        return [len(piece.samples) async for piece in pieces]


@asynccontextmanager
async def begun(engine, order):
    """Gives the rest of its pieces, once the first has come."""
    async with aclosing(engine.speak(order)) as pieces:
        await anext(pieces)
        yield pieces


def streams(engine):
    """Of each `tts` model by its own word, so whoever its callers are. In the order of their addresses."""
    return [each.report.streams for each in sorted(engine.fleet.answering(), key=lambda each: each.address)]


async def until(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)
