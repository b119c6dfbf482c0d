"""Admits only as many utterances as the engine can keep ahead of real time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from vartalaap.errors import ApiError

LONGEST_WAIT_SECONDS = 2.0
# The share of the engine's measured speed that is promised. The rest builds listeners' buffers,
# and pays for the frontend and for starting newcomers.
LOAD_FACTOR = 0.7
QUEUE_PER_STREAM = 4
SHORTEST_QUEUE = 8


class Busy(ApiError):
    def __init__(self) -> None:
        super().__init__(503, "all workers busy and the queue is full; retry", retry_after=1)


class Admission:
    def __init__(self, fixed_streams: int | None = None) -> None:
        self.streams = fixed_streams or 1
        self._learning = fixed_streams is None
        self._slots = asyncio.Semaphore(self.streams)
        self._waiting = 0

    def learn(self, times_real_time: float) -> None:
        """Capacity follows the best speed seen, as the machine may have been busy at the start."""
        while self._learning and self.streams + 1 <= times_real_time * LOAD_FACTOR:
            self.streams += 1
            self._slots.release()

    @asynccontextmanager
    async def slot(self, begun: bool = False) -> AsyncIterator[None]:
        """An utterance that has `begun` to speak is never refused."""
        if not begun and self._waiting >= max(SHORTEST_QUEUE, QUEUE_PER_STREAM * self.streams):
            raise Busy
        self._waiting += 1
        try:
            async with asyncio.timeout(None if begun else LONGEST_WAIT_SECONDS):
                await self._slots.acquire()
        except TimeoutError:
            raise Busy from None
        finally:
            self._waiting -= 1
        try:
            yield
        finally:
            self._slots.release()
