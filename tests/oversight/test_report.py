"""When an utterance counts as stalled, on a clock that the test moves."""

from types import SimpleNamespace

import pytest

from tests.api.reading import RATE
from vartalaap import report
from vartalaap.admission import Busy
from vartalaap.metrics import Metrics

READINGS = {"capacity_streams": 0, "engines_up": 0}


def total(metrics, name):
    [family] = [each for each in metrics.families(READINGS) if each.name == f"vartalaap_{name}"]
    return family.samples[-1].value


@pytest.mark.parametrize(
    ("gap", "is_the_clients", "stalls"), [(1.09, False, 0), (1.11, False, 1), (30, True, 0)]
)
def test_a_stall_is_audio_that_we_made_too_late(monkeypatch, gap, is_the_clients, stalls):
    clock, metrics = SimpleNamespace(now=5, perf_counter=lambda: clock.now), Metrics(1)
    monkeypatch.setattr(report, "time", clock)
    with report.Report(metrics, "live") as utterance:
        clock.now += 0.25
        utterance.made(RATE)
        clock.now += gap
        if is_the_clients:
            utterance.waited_for_client()
        utterance.made(RATE)
    assert (total(metrics, "stalls"), total(metrics, "first_audio_seconds")) == (stalls, 0.25)


def test_what_is_refused_as_busy_counts_as_demand():
    metrics = Metrics(1)
    with pytest.raises(Busy), report.Report(metrics, "rest") as utterance:
        utterance.characters = 140
        raise Busy
    assert (total(metrics, "demand_seconds"), total(metrics, "audio_seconds")) == (10, 0)


def test_a_new_worker_keeps_the_counts_but_not_what_the_last_one_held():
    metrics = Metrics(2)
    for worker in (0, 1):
        metrics.seat(worker)
        metrics.add("sockets")
        metrics.add("characters", 5)
    metrics.seat(1)
    assert [total(metrics, name) for name in ("sockets", "characters", "worker_starts")] == [1, 10, 3]
