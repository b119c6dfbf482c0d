"""Decides which streams advance next. It imports no Triton and does no tensor work.

A call cannot be interrupted, so the scheduler learns what calls cost and starts only those that
leave every listener with audio to play. Within that, first frames go first, and then the stream
nearest to running dry.
"""

import math
from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Generic, NamedTuple, Protocol, TypeVar

from vartalaap_engine.contract import VOCODER
from vartalaap_engine.limits import MAX_ROWS
from vartalaap_engine.pace import Pace

# A batch this short is always worth making: it is how a fast device catches up when it is behind.
# It is also all that newcomers get, as those who start together need more audio at the same moment.
SHORT_BATCH_SECONDS = 0.03
# However far ahead a stream is, it is due this soon. If its listener has left, that frees its slot.
LONGEST_REST_SECONDS = 5.0
# How far down a queue a batch looks for its rows.
SEARCH_DEPTH = 200


class Work(NamedTuple):
    network: str
    size: int


class Stream(Protocol):
    arrived_at: float
    # When the listener will have played all that was sent. None before the first frame.
    runs_dry_at: float | None

    def next_work(self) -> list[Work]: ...


class Costs:
    """Seconds per unit of work, as a running average of what batches took."""

    def __init__(self) -> None:
        self._rates: defaultdict[str, float] = defaultdict(float)

    def of(self, work: Iterable[Work]) -> float:
        return sum(self._rates[network] * size for network, size in work)

    def record(self, batch: Sequence[Work], seconds: float) -> None:
        network, rate = batch[0].network, seconds / sum(work.size for work in batch)
        self._rates[network] += (rate - self._rates[network]) * (0.2 if self._rates[network] else 1)


S = TypeVar("S", bound=Stream)


class _Place(NamedTuple, Generic[S]):
    due: float
    seconds_to_audio: float
    call: Work
    stream: S


class Scheduler(Generic[S]):
    """A stream leaves with its batch and is added again after it, so those that wait cost next to nothing."""

    def __init__(self, pace: Pace, costs: Costs) -> None:
        self._pace = pace
        self._costs = costs
        self._newcomers: list[_Place[S]] = []
        self._playing: list[_Place[S]] = []

    def __len__(self) -> int:
        return len(self._newcomers) + len(self._playing)

    def add(self, stream: S, now: float) -> None:
        work = stream.next_work()
        if stream.runs_dry_at is None:
            queue, due = self._newcomers, stream.arrived_at
        else:
            queue = self._playing
            due = min(stream.runs_dry_at - self._pace.reserve_seconds, now + LONGEST_REST_SECONDS)
        insort(queue, _Place(due, self._costs.of(work), work[0], stream), key=attrgetter("due"))

    def take_batch(self, now: float) -> list[S]:
        """Streams to advance together. All of them call one network."""
        spare = self._spare_seconds(now)
        if self._newcomers and self._newcomers[0].seconds_to_audio * self._pace.opening_cost <= spare:
            return self._take(self._newcomers, min(SHORT_BATCH_SECONDS, spare))
        return self._take(self._playing, max(SHORT_BATCH_SECONDS, min(self._pace.batch_seconds, spare)))

    def _spare_seconds(self, now: float) -> float:
        """How long all the listeners could wait, and still be served in time when served in order."""
        spare = math.inf
        for due, seconds_to_audio, _, _ in self._playing:
            now += seconds_to_audio
            if due - now < spare:
                spare = due - now
        return spare

    def _take(self, queue: list[_Place[S]], seconds: float) -> list[S]:
        """The head of the queue, and as many calls like its own as the time allows."""
        network, size = queue[0].call
        most = MAX_ROWS[network] if network == VOCODER.name else self._pace.chunks_at_once
        taken, shortest, longest = [0], size, size
        for number, (_, _, call, _) in enumerate(queue[1:SEARCH_DEPTH], 1):
            low, high = min(shortest, call.size), max(longest, call.size)
            if call.network != network or high > low * self._pace.unevenness:
                continue
            too_long = self._costs.of([Work(network, high)]) * (len(taken) + 1) > seconds
            if len(taken) == most or (too_long and len(taken) >= self._pace.assured_rows):
                break
            taken.append(number)
            shortest, longest = low, high
        return [queue.pop(number - gone).stream for gone, number in enumerate(taken)]
