"""One worker's queue for the engines' slots, shared fairly between keys."""

import asyncio
import math
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import NamedTuple

from vartalaap.engine.fleet import Supply
from vartalaap.errors import ApiError
from vartalaap.shared_memory import row_for_each

# So that a refusal reaches its caller within 2 s.
LONGEST_WAIT_SECONDS = 1.9
# For a while after a key is refused, fewer of its requests wait, and for less. A standing queue serves
# no more of them, and would go on delaying first audio after the load has gone.
OVERLOAD_SECONDS = 1.0
WAIT_IN_OVERLOAD_SECONDS = 0.3
ARRIVALS_IN_OVERLOAD = 32
# About as many as a worker can start within the longest wait, however fast the engines are.
MOST_ARRIVALS = 400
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
        self._counts = row_for_each(workers, int)
        self._seat = 0
        self._held: Counter[str] = Counter()
        # A waiter's result says whether its slot is an overdraft.
        self._queues: dict[_Line, deque[asyncio.Future[bool]]] = {}
        # Waiters that have been let in, and have yet to wake.
        self._called: set[asyncio.Future[bool]] = set()
        self._arriving: Counter[str] = Counter()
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

    @contextmanager
    def arriving(self, key_id: str) -> Iterator[None]:
        """From before a text is read until it has a slot, so that a flood is refused before it costs much."""
        if self._arriving[key_id] >= (ARRIVALS_IN_OVERLOAD if self._is_overloaded(key_id) else MOST_ARRIVALS):
            self._refused_at[key_id] = time.monotonic()
            raise Busy
        _add(self._arriving, key_id, 1)
        try:
            yield
        finally:
            _add(self._arriving, key_id, -1)

    @asynccontextmanager
    async def slot(self, key_id: str, begun: bool = False) -> AsyncIterator[float | None]:
        """Gives the moment until which engines may still refuse the utterance, or None if they may not.

        One that has `begun` to speak goes first, and is never refused.
        """
        patience = WAIT_IN_OVERLOAD_SECONDS if self._is_overloaded(key_id) else LONGEST_WAIT_SECONDS
        deadline = None if begun else time.monotonic() + patience
        try:
            with self._place_in(_Line(key_id, begun)) as turn:
                if not turn.done():
                    await asyncio.wait([turn], timeout=None if begun else patience)
                if not turn.done():
                    raise Busy
                self._called.remove(turn)
                self._let_in()
                yield None if turn.result() else deadline
        except Busy:
            self._refused_at[key_id] = time.monotonic()
            raise

    @contextmanager
    def _place_in(self, line: _Line) -> Iterator[asyncio.Future[bool]]:
        """Gives up the place, or the slot that it has become."""
        waiting = 0 if line.begun else len(self._queues.get(line, ()))
        if waiting >= SHORTEST_QUEUE and waiting >= QUEUE_PER_STREAM * self.streams / len(self._counts):
            raise Busy
        self._queues.setdefault(line, deque()).append(turn := asyncio.get_running_loop().create_future())
        try:
            self._let_in()
            yield turn
        finally:
            self._called.discard(turn)
            if turn.done():
                self._count(line.key_id, -1)
            else:
                self._leave(line, turn)
            self._let_in()

    def _is_overloaded(self, key_id: str) -> bool:
        return time.monotonic() < self._refused_at.get(key_id, -math.inf) + OVERLOAD_SECONDS

    def _let_in(self) -> None:
        """The key that holds the fewest slots goes first. Newcomers go singly, or `is_behind` would lag."""
        while self._queues:
            line = min(self._queues, key=lambda line: (not line.begun, self._held[line.key_id]))
            if not line.begun and (self._called or self.is_behind()):
                break
            if (overdraft := not self._has_room(line)) and not self._may_overdraw(line):
                break
            self._count(line.key_id, 1)
            self._leave(line, turn := self._queues[line][0])
            turn.set_result(overdraft)
            self._called.add(turn)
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
        return sum(self._counts.tolist()) < self._fixed_streams + extra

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
        _add(self._held, key_id, change)


def _add(counts: Counter[str], key_id: str, change: int) -> None:
    counts[key_id] += change
    if not counts[key_id]:
        del counts[key_id]
