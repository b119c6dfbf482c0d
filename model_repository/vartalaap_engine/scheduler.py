"""Decides which streams advance next. It imports no Triton and does no tensor work.

A call cannot be interrupted, so the scheduler learns what calls cost and starts only those that
leave every listener with audio to play. Within that, first frames go first, and then the stream
nearest to running dry.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Generic, NamedTuple, Protocol, TypeVar

# Audio that a listener should still have when more arrives. It covers the frontend, which holds
# back up to a wire frame, and the error in our estimates.
RESERVE_SECONDS = 0.35
# A newcomer cannot get in while a batch runs, so calls are added to one only up to this cost.
BATCH_SECONDS = 0.25
# A batch this short is always worth making: it is how a fast device catches up when it is behind.
# It is also all that newcomers get, as those who start together need more audio at the same moment.
SHORT_BATCH_SECONDS = 0.03
MAX_BATCH = 32
# After its first frame a stream needs two more windows at once, which cost about as much again.
OPENING_COST_FACTOR = 2.0


class Work(NamedTuple):
    network: str
    size: int


class Stream(Protocol):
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


class _Candidate(NamedTuple, Generic[S]):
    stream: S
    deadline: float
    call: Work
    seconds_to_audio: float


def pick_batch(streams: Sequence[S], costs: Costs, now: float) -> list[S]:
    """Which of `streams`, given in order of arrival, to advance together. All of them call one network."""
    newcomers, playing = [], []
    for stream in streams:
        work = stream.next_work()
        if stream.runs_dry_at is None:
            newcomers.append(_Candidate(stream, math.inf, work[0], costs.of(work) * OPENING_COST_FACTOR))
        else:
            playing.append(_Candidate(stream, stream.runs_dry_at - RESERVE_SECONDS, work[0], costs.of(work)))
    playing.sort(key=lambda candidate: candidate.deadline)
    spare = _spare_seconds(playing, now)

    if newcomers and newcomers[0].seconds_to_audio <= spare:
        return _fill(newcomers, costs, min(SHORT_BATCH_SECONDS, spare))
    return _fill(playing, costs, max(SHORT_BATCH_SECONDS, min(BATCH_SECONDS, spare)))


def _fill(queue: Sequence[_Candidate[S]], costs: Costs, seconds: float) -> list[S]:
    """The head of the queue, and as many of those that call the same network as the time allows."""
    alike = [candidate for candidate in queue if candidate.call.network == queue[0].call.network][:MAX_BATCH]
    finishes = accumulate(costs.of([candidate.call]) for candidate in alike)
    count = sum(finish <= seconds for finish in finishes)
    return [candidate.stream for candidate in alike[: max(count, 1)]]


def _spare_seconds(playing: Sequence[_Candidate[S]], now: float) -> float:
    """How long all of these could wait, and still be served in time when served in order."""
    spare = math.inf
    for candidate in playing:
        now += candidate.seconds_to_audio
        spare = min(spare, candidate.deadline - now)
    return spare
