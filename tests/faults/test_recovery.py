"""One real server under load, each of whose parts is killed or frozen in turn."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from perf.local_server import alive, named
from tests.api.reading import eventually, refusal
from tests.faults.callers import (
    FAILS_WITHIN_SECONDS,
    family_of,
    health,
    outcomes_soon,
    recovers,
    under_load,
    usage,
)
from tests.postgres import new_database
from vartalaap.accounts.balances import PERIOD_S

CREDITS = 10**6


@pytest.fixture(scope="module")
def server(new_server, postgres_url):
    return new_server(workers=2, database_url=new_database(postgres_url))


@pytest.fixture(scope="module")
def supervisor(server):
    with server.running() as process:
        yield process


@pytest.fixture(scope="module")
def api(server, supervisor):
    return server.new_client("--credits", str(CREDITS))


@pytest.fixture
def load(api):
    with under_load(api) as load:
        yield load
    load.check_bills(usage(api)["entries"])


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_a_worker(supervisor, load, blow):
    call = load.begin()
    [worker] = [
        child
        for child in psutil.Process(supervisor.pid).children()
        if any(each.raddr and each.raddr.port == call.port for each in child.net_connections())
    ]
    worker.send_signal(blow)
    assert outcomes_soon([call]) == ["broken"]
    recovers(load)
    assert not alive(worker)


@pytest.mark.parametrize(
    ("part", "blow"),
    [
        ("tritonserver", signal.SIGKILL),
        ("tritonserver", signal.SIGSTOP),
        ("/tts/", signal.SIGKILL),
        ("/vocoder/", signal.SIGKILL),
        ("/vocoder/", signal.SIGSTOP),
    ],
    ids=lambda value: getattr(value, "name", None) or value.strip("/"),
)
def test_a_part_of_the_engine(supervisor, load, part, blow):
    calls = [load.begin(), load.begin(over_socket=False)]
    old = family_of(named(supervisor, "tritonserver"))
    named(supervisor, part).send_signal(blow)
    assert outcomes_soon(calls) == ["worker gone", "broken"]
    eventually(lambda: health(load.api) == 503)
    recovers(load)
    assert not any(map(alive, old))


@contextmanager
def crashed(postgres):
    postgres.stop()
    try:
        yield
    finally:
        postgres.start()


@contextmanager
def frozen(postgres):
    (master := postgres.master()).suspend()
    processes = [master, *master.children()]
    try:
        for process in processes:
            process.suspend()
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


@pytest.mark.parametrize("fault", [crashed, frozen])
def test_postgresql(postgres, load, fault):
    ending, unending = load.begin_live(), load.begin_live(ends=False)
    with fault(postgres):
        ending.may_end.set()
        assert outcomes_soon([ending, unending]) == ["worker gone"] * 2
        eventually(lambda: health(load.api) == 503)
        assert refusal(load.api.post(text="Hello?")) == (503, "the accounts database is unavailable; retry")
    recovers(load)
    # A charge that was on its way is taken back.
    eventually(lambda: ending.id not in str(usage(load.api)))


def test_a_network_is_not_restarted_while_starved_of_a_core(server, supervisor, load):
    load.begin()
    vocoder, faults = named(supervisor, "/vocoder/"), server.log.read_text().count("restarted")
    cores = os.sched_getaffinity(0)
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as hog:
        try:
            os.sched_setaffinity(hog.pid, [min(cores)])
            for thread in vocoder.threads():
                os.sched_setaffinity(thread.id, [min(cores)])
                os.sched_setscheduler(thread.id, os.SCHED_IDLE, os.sched_param(0))
            time.sleep(FAILS_WITHIN_SECONDS)
        finally:
            hog.kill()
    assert alive(vocoder) and server.log.read_text().count("restarted") == faults
    # Only root could give it back its priority.
    vocoder.kill()
    eventually(lambda: health(load.api) == 503)
    recovers(load)


def test_in_the_end_every_slot_and_reservation_is_free(server, api):
    with under_load(api) as load:
        load.is_over = True
        calls = [load.begin() for _ in range(server.settings["max_streams"])]
        assert not any(call.outcome for call in calls)
    eventually(lambda: usage(api)["reserved"] == 0, seconds=2 * PERIOD_S + 5)
    page = usage(api)
    assert page["next_cursor"] is None
    assert page["balance"] == CREDITS - sum(entry["characters"] for entry in page["entries"])


def test_an_engine_that_cannot_start_again_ends_the_service(server, supervisor):
    """Last, as it leaves no server."""
    family, triton = family_of(supervisor), named(supervisor, "tritonserver")
    shutil.rmtree(triton.cmdline()[1].removeprefix("--model-repository="))
    triton.kill()
    assert supervisor.wait(60) == 1 and "Error: The engine did not start. Its log" in server.log.read_text()
    eventually(lambda: not any(map(alive, family)))
