"""A frontend of two workers, apart from an engine of two `tts` models whose networks are no-ops."""

from concurrent.futures import ThreadPoolExecutor

import msgspec
import psutil
import pytest
from click.testing import CliRunner

from perf.load.__main__ import main as load
from perf.load.traffic import Traffic, drive
from perf.no_ops.service import frontend_of, no_op_engine, slowed
from perf.texts import Line
from tests.api.reading import eventually

CREDITS, SLOTS = 10_000, 5
# Enough that the kernel will hardly ever deal all of them to one worker.
CONNECTIONS = 24


@pytest.fixture(scope="module")
def triton(tmp_path_factory):
    folder = tmp_path_factory.mktemp("engine")
    with no_op_engine(folder, tts_instances=2, max_streams=CONNECTIONS) as triton:
        yield triton


@pytest.fixture(scope="module")
def server(triton, tmp_path_factory):
    with frontend_of(triton, tmp_path_factory.mktemp("home"), workers=2, max_streams=SLOTS) as (server, _):
        yield server


def test_the_slots_are_shared_and_refusals_cost_nothing(server, triton):
    api = server.new_client("--credits", str(CREDITS))
    with ThreadPoolExecutor(CONNECTIONS) as callers, slowed(triton):
        calls = [callers.submit(api.post, text="Hi.", stream=False) for _ in range(CONNECTIONS)]
        eventually(lambda: sum(call.done() for call in calls) == CONNECTIONS - SLOTS)
    assert sorted(call.result().status_code for call in calls) == [200] * SLOTS + [503] * (
        CONNECTIONS - SLOTS
    )
    eventually(lambda: api.get("/v1/usage").json()["balance"] == CREDITS - SLOTS * len("Hi."))


def test_a_server_whose_workers_cannot_listen_is_not_ready(triton, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import uvicorn; uvicorn.Server.startup = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    with pytest.raises(RuntimeError, match="worker stopped as it started"), frontend_of(triton, tmp_path):
        pass


def test_workers_cannot_each_spend_the_same_credits(server):
    api = server.new_client("--credits", "7")
    with ThreadPoolExecutor(CONNECTIONS) as callers:
        statuses = callers.map(lambda _: api.post(text="Hi.", stream=False).status_code, range(CONNECTIONS))
    assert sorted(statuses) == [200] * 3 + [402] * (CONNECTIONS - 3)


def test_the_load_generator_reports_and_plots(server, tmp_path):
    options = f"--url {server.url} --key {server.new_client().key} --rates 3 --seconds 5 --out {tmp_path}"
    result = CliRunner().invoke(load, options, catch_exceptions=False)
    [summary] = msgspec.json.decode((tmp_path / "load.json").read_bytes())
    assert summary["served"] > 5 and not summary["failures"]
    assert f"{summary['first_audio_ms']['p95']:g}" in result.output
    assert (tmp_path / "load.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("over_socket", [False, True])
def test_the_load_generator_hears_what_the_server_charged_for(server, over_socket):
    api = server.new_client()
    record = drive(api.url, api.key, Traffic("rate", 8, [Line("kiara", "Hi there.")], 1, over_socket))
    eventually(lambda: len(api.get("/v1/usage").json()["entries"]) == len(record.calls) > 0)
    charged = sum(entry["audio_s"] for entry in api.get("/v1/usage").json()["entries"])
    assert record.audio_s.total() == pytest.approx(charged, abs=0.02)
    unknown = drive(api.url, api.key, Traffic("rate", 8, [Line("nobody", "Hi.")], 1, over_socket))
    assert all("unknown voice" in call.failure for call in unknown.calls)


def test_a_second_server_cannot_share_the_port(server):
    assert "is in use" in server.command("serve").stderr


def test_one_dead_tts_model_is_ill_health(server, triton):
    """Last, as it spoils the engine."""
    api = server.new_client()
    assert api.get("/health").status_code == 200
    next(
        stub for stub in psutil.Process(triton.process.pid).children() if "/tts_2/" in stub.cmdline()[1]
    ).kill()
    eventually(lambda: api.get("/health").status_code == 503)
