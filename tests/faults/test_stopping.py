"""Draining, `kill -9`, a full disk, and an engine that runs alone: all on the real stack, under load."""

import ctypes
import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from perf.local_server import alive, named
from tests.api.reading import eventually
from tests.faults.callers import SHORT, family_of, health, outcomes_soon, recovers, under_load, usage
from vartalaap.ports import free_port, listen
from vartalaap.processes import TICK_SECONDS

PTRACE_ATTACH = 16


def logged(server):
    return json.loads(server.command("usage", "--format", "json").stdout)


def test_kill_9_leaves_nothing_and_the_next_server_drains(new_server):
    server = new_server(workers=2, drain_seconds=600)
    api = server.new_client("--credits", "1000000")
    with server.running() as process, under_load(api) as load:
        call, family = load.begin(), family_of(process)
        folder = Path(named(process, "/tts/").cmdline()[0]).parents[2]
        process.kill()
        assert outcomes_soon([call]) == ["broken"]
        eventually(lambda: not any(map(alive, family)))
    for port in ("port", "metrics_port"):
        listen("127.0.0.1", server.settings[port]).close()

    with server.running() as process, under_load(api) as more:
        assert "vt_live_" not in server.log.read_text() and "keys create" in server.log.read_text()
        assert not folder.exists() and not list(Path("/dev/shm").glob(f"{folder.name}*"))
        calls, family = [more.begin_live(), more.begin(SHORT * 8, over_socket=False)], family_of(process)
        process.terminate()
        eventually(lambda: health(api) == 503)
        # Each worker learns of the drain at its own next tick.
        time.sleep(3 * TICK_SECONDS)
        assert api.post(text="Hello?").status_code == 503
        # A terminal signals the workers too, and `timeout` signals twice.
        for each in psutil.Process(process.pid).children():
            if each.name() != "tritonserver":
                each.send_signal(signal.SIGINT)
        process.terminate()
        calls[0].may_end.set()
        assert process.wait(60) == 0
    assert [call.outcome for call in calls] == ["end", "end"]
    assert not any(map(alive, family)) and "Traceback" not in server.log.read_text()
    for each in (load, more):
        each.check_bills(logged(server))


@contextmanager
def hung(process):
    """As in a deadlock: it neither runs nor shows as frozen."""
    if ctypes.CDLL(None).ptrace(PTRACE_ATTACH, process.pid, None, None):
        pytest.skip("ptrace is not allowed here")
    try:
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        while os.WIFSTOPPED(os.waitpid(process.pid, 0)[1]):
            pass


@pytest.fixture(scope="module")
def engine(new_server):
    with new_server(drain_seconds=600).running(
        "--port", str(port := free_port()), command="engine"
    ) as process:
        yield process, f"127.0.0.1:{port}"


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", tmp_path]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("only root can mount a small disk")
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


def test_a_full_disk_and_then_a_stream_that_outlasts_the_drain(new_server, engine, small_disk):
    """The server's own log is on it too."""
    server = new_server(small_disk, engine_url=engine[1], drain_seconds=0.5)
    api = server.new_client("--credits", "1000000")
    with server.running() as process, under_load(api) as load:
        with pytest.raises(OSError, match="No space"):
            (small_disk / "filler").write_bytes(bytes(4 << 20))
        eventually(lambda: health(api) == 503)
        assert api.post(text="Hello?").status_code == 503
        [worker] = psutil.Process(process.pid).children()
        worker.kill()
        eventually(lambda: not worker.is_running() and health(api))
        (small_disk / "filler").unlink()
        recovers(load)

        call = load.begin_live()
        process.terminate()
        assert process.wait(60) == 0
        call.may_end.set()
    assert call.outcome == "broken"
    load.check_bills(logged(server))


def test_an_engine_alone_recovers_from_a_hang_and_drains(new_server, engine):
    """Last, as it stops the engine."""
    process, address = engine
    server = new_server(engine_url=address)
    with server.running():
        with under_load(api := server.new_client()) as load:
            call = load.begin()
            with hung(named(process, "/vocoder/")):
                assert outcomes_soon([call]) == ["worker gone"]
            eventually(lambda: health(api) == 503)
            recovers(load)

            call, family = load.begin(SHORT * 20), family_of(process)
            process.terminate()
            assert process.wait(60) == 0
            eventually(lambda: call.outcome and not any(map(alive, family)))
            assert call.outcome == "end" and health(api) == 503
        load.check_bills(usage(api)["entries"])
