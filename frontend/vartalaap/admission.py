"""Admits only as many utterances as the engine and the frontend can keep ahead of real time."""

import asyncio
import multiprocessing
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from ctypes import Structure, c_int

from vartalaap.errors import ApiError

LONGEST_WAIT_SECONDS = 2.0
# The share of the engine's measured speed that is promised. The rest builds listeners' buffers,
# and pays for the frontend and for starting newcomers.
LOAD_FACTOR = 0.7
QUEUE_PER_STREAM = 4
SHORTEST_QUEUE = 8
# A slot may come free in another process, so the head of each worker's queue looks this often.
POLL_SECONDS = 0.003


class Busy(ApiError):
    def __init__(self) -> None:
        super().__init__(503, "all workers busy and the queue is full; retry", retry_after=1)


class _Counts(Structure):
    _fields_ = (("streams", c_int), ("speaking", c_int), ("waiting", c_int))


class Admission:
    """Its counts are in shared memory, so all the workers that are forked from one share its slots."""

    def __init__(self, fixed_streams: int | None = None) -> None:
        self._learning = fixed_streams is None
        self._counts = multiprocessing.RawValue(_Counts, fixed_streams or 1)
        self._counting = multiprocessing.get_context("fork").Lock()
        self._head_of_queue = asyncio.Lock()
        # Each worker sets its own. While it is behind, newcomers wait even if there is a slot.
        self.is_behind: Callable[[], bool] = lambda: False

    @property
    def streams(self) -> int:
        return int(self._counts.streams)

    def learn(self, times_real_time: float) -> None:
        """Capacity follows the best speed seen, as the machine may have been busy at the start."""
        if self._learning:
            with self._counting:
                self._counts.streams = max(self.streams, int(times_real_time * LOAD_FACTOR))

    @asynccontextmanager
    async def slot(self, begun: bool = False) -> AsyncIterator[None]:
        """An utterance that has `begun` to speak does not queue behind others, and is never refused."""
        if self._counts.waiting or not self._take(begun):
            await self._wait(begun)
        try:
            yield
        finally:
            with self._counting:
                self._counts.speaking -= 1

    def _take(self, begun: bool) -> bool:
        if not begun and self.is_behind():
            return False
        with self._counting:
            free: bool = self._counts.speaking < self.streams
            self._counts.speaking += free
        return free

    async def _wait(self, begun: bool) -> None:
        with self._counting:
            if not begun and self._counts.waiting >= max(SHORTEST_QUEUE, QUEUE_PER_STREAM * self.streams):
                raise Busy
            self._counts.waiting += 1
        try:
            async with (
                asyncio.timeout(None if begun else LONGEST_WAIT_SECONDS),
                nullcontext() if begun else self._head_of_queue,
            ):
                while not self._take(begun):  # noqa: ASYNC110 (no event reaches across processes)
                    await asyncio.sleep(POLL_SECONDS)
        except TimeoutError:
            raise Busy from None
        finally:
            with self._counting:
                self._counts.waiting -= 1
