"""One worker's queue for the engines' slots, shared fairly between keys."""

import asyncio
import math
import multiprocessing
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from ctypes import c_int
from typing import NamedTuple

from vartalaap.engine.fleet import Supply
from vartalaap.errors import ApiError

# So that a refusal reaches its caller within 2 s.
LONGEST_WAIT_SECONDS = 1.9
# For a while after a key is refused, fewer of its requests wait, and for less. A standing queue serves
# no more of them, and would go on delaying first audio after the load has gone.
OVERLOAD_SECONDS = 1.0
WAIT_IN_OVERLOAD_SECONDS = 0.3
QUEUE_IN_OVERLOAD = 32
QUEUE_PER_STREAM = 4
SHORTEST_QUEUE = 8
# One key's long texts can hold every slot for long. Other keys then get this share on top.
OVERDRAFT = 0.1
# A slot may come free in another process.
POLL_SECONDS = 0.01


class Busy(ApiError):
    def __init__(self) -> None:
        super().__init__(503, "all workers busy and the queue is full; retry", retry_after=1)


class _Line(NamedTuple):
    key_id: str
    begun: bool


class Admission:
    def __init__(self, fixed_streams: int | None = None, workers: int = 1) -> None:
        """Workers that are forked after this share `fixed_streams`."""
        self._fixed_streams = fixed_streams or math.inf
        # Each worker writes only its own count, so there is no lock for a dead one to hold.
        self._counts = multiprocessing.RawArray(c_int, workers)
        self._seat = 0
        self._held: Counter[str] = Counter()
        # A waiter's result says whether its slot is an overdraft.
        self._queues: dict[_Line, deque[asyncio.Future[bool]]] = {}
        self._refused_at: dict[str, float] = {}
        self._next_poll: asyncio.TimerHandle | None = None
        self.supply: Callable[[], Supply] = lambda: Supply(0, 0, 0)
        # While the worker is behind, newcomers wait even if there is a slot.
        self.is_behind: Callable[[], bool] = lambda: False

    def seat(self, number: int) -> None:
        """Makes this process that worker, and frees whatever an earlier one held."""
        self._seat = number
        self._counts[number] = 0

    @property
    def streams(self) -> int:
        """How many utterances can be spoken at once."""
        return int(min(self.supply().slots, self._fixed_streams))

    def check(self, key_id: str) -> None:
        """Refuses if the key's queue is full. Asking before a text is read keeps refusals cheap."""
        waiting = len(self._queues.get(_Line(key_id, begun=False), ()))
        if waiting < SHORTEST_QUEUE:
            return
        is_long = waiting >= QUEUE_IN_OVERLOAD and self._is_overloaded(key_id)
        if is_long or waiting >= QUEUE_PER_STREAM * self.streams / len(self._counts):
            self._refused_at[key_id] = time.monotonic()
            raise Busy

    @asynccontextmanager
    async def slot(self, key_id: str, begun: bool = False) -> AsyncIterator[float | None]:
        """Gives the moment until which engines may still refuse the utterance, or None if they may not.

        One that has `begun` to speak goes first, and is never refused.
        """
        deadline = None
        if not begun:
            self.check(key_id)
            patience = WAIT_IN_OVERLOAD_SECONDS if self._is_overloaded(key_id) else LONGEST_WAIT_SECONDS
            deadline = time.monotonic() + patience
        turn = asyncio.get_running_loop().create_future()
        self._queues.setdefault(line := _Line(key_id, begun), deque()).append(turn)
        try:
            self._let_in()
            if not turn.done():
                await asyncio.wait([turn], timeout=deadline and deadline - time.monotonic())
            if not turn.done():
                raise Busy
            yield None if turn.result() else deadline
        except Busy:
            self._refused_at[key_id] = time.monotonic()
            raise
        finally:
            if turn.done():
                self._count(key_id, -1)
            else:
                self._leave(line, turn)
            self._let_in()

    def _is_overloaded(self, key_id: str) -> bool:
        return time.monotonic() < self._refused_at.get(key_id, -math.inf) + OVERLOAD_SECONDS

    def _let_in(self) -> None:
        """The key that holds the fewest slots goes first."""
        while self._queues:
            line = min(self._queues, key=lambda line: (not line.begun, self._held[line.key_id]))
            if not line.begun and self.is_behind():
                break
            if (overdraft := not self._has_room(line)) and not self._may_overdraw(line):
                break
            self._count(line.key_id, 1)
            self._leave(line, turn := self._queues[line][0])
            turn.set_result(overdraft)
        if self._next_poll:
            self._next_poll.cancel()
        if self._queues:
            self._next_poll = asyncio.get_running_loop().call_later(POLL_SECONDS, self._let_in)

    def _has_room(self, line: _Line, extra: int = 0) -> bool:
        """With no engine up there is nothing to wait for: the utterance goes on, to fail at once.

        One that has begun does not wait for other workers, whose own queues would always come first.
        """
        supply = self.supply()
        ours = supply.slots if line.begun else supply.left_to_us
        if supply.engines and self._counts[self._seat] >= ours + extra:
            return False
        return sum(self._counts) < self._fixed_streams + extra

    def _may_overdraw(self, line: _Line) -> bool:
        most = max(self._held.values(), default=0)
        extra = math.ceil(OVERDRAFT * most)
        return (
            2 * most > self._held.total() and self._held[line.key_id] < extra and self._has_room(line, extra)
        )

    def _leave(self, line: _Line, turn: asyncio.Future[bool]) -> None:
        """The line goes to the back, so that keys with equal shares take turns."""
        (queue := self._queues.pop(line)).remove(turn)
        if queue:
            self._queues[line] = queue

    def _count(self, key_id: str, change: int) -> None:
        self._counts[self._seat] += change
        self._held[key_id] += change
        if not self._held[key_id]:
            del self._held[key_id]
