"""Finds out how the engine is by having it speak."""

import asyncio
import math
import time
from contextlib import suppress

from vartalaap.engine.client import Engine, Order
from vartalaap.engine.replica import BEAT_SECONDS
from vartalaap.errors import ApiError
from vartalaap.text.script import prepare
from vartalaap.voices.voice import Voice

WARMING_TEXT = "The papers are ready, so please collect them from the front desk."
# The first is slow, and of two an engine goes by the faster.
WARMING_RUNS = 2
# In a run this long, being the first makes little difference.
LONG_RUN_SECONDS = 1.0
# Audio this recent is proof enough, and a verdict this recent still stands.
FRESH_SECONDS = 1.0
PATIENCE_SECONDS = 2.0


async def warm_engines(engine: Engine, voice: Voice) -> None:
    """An engine has one slot until it has timed itself. This spares the first callers that wait."""
    order = Order(prepare(WARMING_TEXT, voice.recipe.language).chunks, voice)
    await engine.fleet.surveyed()
    # With none, the one attempt says why.
    models = max(len(engine.fleet.answering()), 1)
    for _ in range(WARMING_RUNS):
        started = time.monotonic()
        await asyncio.gather(*(_listen(engine, order) for _ in range(models)))
        if time.monotonic() - started > LONG_RUN_SECONDS:
            break
    await asyncio.sleep(BEAT_SECONDS)


async def _listen(engine: Engine, order: Order) -> None:
    async for _ in engine.speak(order):
        pass


class Health:
    """Anyone may ask, so however many do, an engine is probed at most once a second."""

    def __init__(self, engine: Engine, voice: Voice) -> None:
        self._engine = engine
        self._order = Order(prepare("a", voice.recipe.language).chunks, voice, speed=2)
        self._probing = asyncio.Lock()
        self._probed_at = -math.inf
        self._passed = False

    async def can_speak(self) -> bool:
        async with self._probing:
            if time.monotonic() - self._engine.last_heard <= FRESH_SECONDS:
                return True
            await self._engine.fleet.surveyed()
            if not self._engine.fleet.answering():
                return False
            if time.monotonic() - self._probed_at > FRESH_SECONDS:
                self._passed, self._probed_at = await self._probe(), time.monotonic()
            return self._passed and bool(self._engine.fleet.answering())

    async def _probe(self) -> bool:
        """Under load it can wait long for its turn. That is no fault while the engine still reports."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await _listen(self._engine, self._order)
        except ApiError:
            return False
        return True
