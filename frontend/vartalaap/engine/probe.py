"""Finds out how the engine is by having it speak."""

import asyncio
import math
import time

from vartalaap.engine.client import Engine, Order
from vartalaap.errors import ApiError
from vartalaap.text.script import prepare
from vartalaap.voices.voice import Voice
from vartalaap_engine.contract import SAMPLE_RATE

SPEED_TEXT = "The papers are ready, so please collect them from the front desk."
TIMES_REAL_TIME_PER_CALLER = 8
LARGEST_CROWD = 256
# Audio this recent is proof enough, and a verdict this recent still stands.
FRESH_SECONDS = 1.0
PATIENCE_SECONDS = 3.0


async def times_real_time(engine: Engine, voice: Voice) -> float:
    """The best of three lone runs, the first of which warms the engine up, and then of growing crowds.

    A GPU is many times as fast with a crowd. A slow engine is spared them: each is sized to take a moment.
    """
    order = Order(prepare(SPEED_TEXT, voice.recipe.language).chunks, voice)

    async def speed_of(crowd: int) -> float:
        started = time.perf_counter()
        seconds = await asyncio.gather(*(_seconds_spoken(engine, order) for _ in range(crowd)))
        return sum(seconds) / (time.perf_counter() - started)

    tried, best = 1, max([await speed_of(1) for _ in range(3)])
    while (crowd := min(int(best / TIMES_REAL_TIME_PER_CALLER), LARGEST_CROWD)) > 2 * tried:
        tried, best = crowd, max(best, await speed_of(crowd))
    return best


async def _seconds_spoken(engine: Engine, order: Order) -> float:
    return sum([len(piece.samples) async for piece in engine.speak(order)]) / SAMPLE_RATE


class Health:
    """Anyone may ask, so however many do, the engine is probed at most once a second."""

    def __init__(self, engine: Engine, voice: Voice) -> None:
        self._engine = engine
        self._order = Order(prepare("a", voice.recipe.language).chunks, voice, speed=2)
        self._probing = asyncio.Lock()
        self._failed_at = -math.inf

    async def can_speak(self) -> bool:
        async with self._probing:
            if time.monotonic() - max(self._engine.last_heard, self._failed_at) > FRESH_SECONDS:
                await self._probe()
        return self._engine.last_heard > self._failed_at

    async def _probe(self) -> None:
        started = time.monotonic()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                each = range(self._engine.instances)
                await asyncio.gather(*(_seconds_spoken(self._engine, self._order) for _ in each))
        except (ApiError, TimeoutError):
            # Under load the probe can wait its turn while others are served.
            if self._engine.last_heard < started:
                self._failed_at = time.monotonic()
