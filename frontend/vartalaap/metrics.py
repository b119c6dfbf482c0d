"""What a frontend counts, and its form for Prometheus.

prometheus_client's own way across processes is files on disk, and a full disk would kill the workers.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from typing import Literal, get_args

import numpy as np
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric

from vartalaap.shared_memory import row_for_each

Interface = Literal["rest", "openai", "socket", "live"]
Outcome = Literal["spoken", "cancelled", "refused", "limited", "busy", "failed"]

PREFIX = "vartalaap_"
COUNTERS = {
    "stalls": "Utterances whose audio came too late for a listener who began 100 ms after the first frame.",
    "audio_seconds": "Audio made.",
    "characters": "Characters of the utterances that began to speak.",
    "demand_seconds": "Audio made, and an estimate of the audio refused for being busy.",
    "sockets_refused": "WebSocket upgrades refused, for a wrong key, a key's limit or a drain.",
    "log_lines_dropped": "Lines lost because the log was blocked or full.",
    "worker_starts": "Frontend workers started, the first time or again.",
    "worker_cpu_seconds": "CPU time used by the frontend's workers.",
}
GAUGES = {
    "streams": "Utterances that hold a slot.",
    "queued": "Utterances that wait for a slot.",
    "sockets": "Open WebSockets.",
}
# Every worker sees the same, so these are not added up.
READINGS = {
    "capacity_streams": "Streams that the engines can keep ahead of real time.",
    "engines_up": "Engines that can speak.",
}
HISTOGRAMS = {
    "first_audio_seconds": "From an utterance's turn to its first frame, less any wait for its text.",
    "queue_seconds": "The wait for a slot.",
}
BUCKETS = (
    0.001,
    0.005,
    0.01,
    0.02,
    0.035,
    0.05,
    0.075,
    0.1,
    0.15,
    0.2,
    0.3,
    0.5,
    0.75,
    1.0,
    1.5,
    2.0,
    3.0,
    5.0,
)

_ENDINGS = list(product(get_args(Interface), get_args(Outcome)))
_ROW = np.dtype(
    [(name, float) for name in (*COUNTERS, *GAUGES)]
    # A count for each bucket, one for what lies beyond, and the sum.
    + [(name, float, len(BUCKETS) + 2) for name in HISTOGRAMS]
    + [("utterances", float, len(_ENDINGS))]
)


class Metrics:
    """Made before the workers are forked, each of which then calls `seat`. Any can report for all."""

    def __init__(self, workers: int) -> None:
        self._rows = row_for_each(workers, _ROW)
        self._own = self._rows[0]

    def seat(self, worker: int) -> None:
        """It counts on from where an earlier worker of this number left off, but holds nothing."""
        self._own = self._rows[worker]
        for name in GAUGES:
            self._own[name] = 0
        self.add("worker_starts")

    def add(self, name: str, amount: float = 1) -> None:
        self._own[name] += amount

    @contextmanager
    def one_more(self, gauge: str) -> Iterator[None]:
        self.add(gauge)
        try:
            yield
        finally:
            self.add(gauge, -1)

    def observe(self, histogram: str, seconds: float) -> None:
        cells = self._own[histogram]
        cells[bisect_left(BUCKETS, seconds)] += 1
        cells[-1] += seconds

    def count_utterance(self, interface: Interface, outcome: Outcome) -> None:
        self._own["utterances"][_ENDINGS.index((interface, outcome))] += 1

    def families(self, readings: Mapping[str, float]) -> Iterator[Metric]:
        totals = {name: self._rows[name].sum(axis=0).tolist() for name in _ROW.names or ()}
        utterances = CounterMetricFamily(
            PREFIX + "utterances", "Requests for speech, by how they ended.", labels=["interface", "outcome"]
        )
        for ending, count in zip(_ENDINGS, totals["utterances"], strict=True):
            utterances.add_metric(ending, count)
        yield utterances
        for name, meaning in COUNTERS.items():
            yield CounterMetricFamily(PREFIX + name, meaning, totals[name])
        for name, meaning in (GAUGES | READINGS).items():
            yield GaugeMetricFamily(PREFIX + name, meaning, {**totals, **readings}[name])
        for name, meaning in HISTOGRAMS.items():
            *counts, seconds = totals[name]
            buckets = zip([*map(str, BUCKETS), "+Inf"], np.cumsum(counts).tolist(), strict=True)
            yield HistogramMetricFamily(PREFIX + name, meaning, list(buckets), seconds)
