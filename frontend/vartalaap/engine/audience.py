"""One worker's listeners, and which of them gets its attention next.

A fast engine makes audio faster than a worker can finish and send it. Taken as it came, the audio
of those who are well ahead would hold up those who are about to run dry.
"""

import asyncio
import heapq
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

# A listener who holds more audio than this can wait.
COMFORTABLE_SECONDS = 1.0
# A window for each of this many takes well under the audio that a newcomer holds.
MOST_IN_NEED = 32


@dataclass(eq=False)
class Listener:
    # On the monotonic clock.
    runs_dry_at: float

    def is_in_need(self, now: float) -> bool:
        return self.runs_dry_at < now + COMFORTABLE_SECONDS


@dataclass(order=True)
class _Place:
    runs_dry_at: float
    listener: Listener = field(compare=False)
    called: asyncio.Event = field(compare=False, default_factory=asyncio.Event)


class Audience:
    def __init__(self) -> None:
        self._listeners: set[Listener] = set()
        self._queue: list[_Place] = []

    def is_demanding(self) -> bool:
        """Whether one more listener would put the others at risk."""
        now = time.monotonic()
        return sum(listener.is_in_need(now) for listener in self._listeners) >= MOST_IN_NEED

    @contextmanager
    def joined(self, buffered_s: float) -> Iterator[Listener]:
        self._listeners.add(listener := Listener(time.monotonic() + buffered_s))
        try:
            yield listener
        finally:
            self._listeners.remove(listener)

    async def turn(self, listener: Listener, seconds: float) -> None:
        """Returns when it is time to give the listener this much more audio."""
        if not listener.is_in_need(time.monotonic()):
            if not self._queue:
                asyncio.get_running_loop().call_soon(self._call_next)
            heapq.heappush(self._queue, place := _Place(listener.runs_dry_at, listener))
            await place.called.wait()
        listener.runs_dry_at = max(listener.runs_dry_at, time.monotonic()) + seconds

    def _call_next(self) -> None:
        """One for each round of the event loop, and all who have come to be in need."""
        heapq.heappop(self._queue).called.set()
        while self._queue and self._queue[0].listener.is_in_need(time.monotonic()):
            heapq.heappop(self._queue).called.set()
        if self._queue:
            asyncio.get_running_loop().call_soon(self._call_next)
