"""The bounds on a single connection, with the long waits shortened."""

from contextlib import ExitStack

import pytest

from perf import nuisances
from tests.api.reading import eventually, spoken
from vartalaap.api import protocols, wire

HEALTH = b"GET /health HTTP/1.1\r\nhost: localhost\r\n\r\n"


@pytest.fixture
def strict(monkeypatch):
    """Ask for it ahead of `scripted`, which reads these as it starts."""
    monkeypatch.setattr(protocols, "IDLE_SECONDS", 1)
    monkeypatch.setattr(wire, "MOST_IN_LOBBY", 8)


def until_closed(client):
    return b"".join(iter(lambda: client.recv(1 << 16), b""))


@pytest.mark.parametrize(
    "sent", [b"", HEALTH[:20], HEALTH + HEALTH[:20]], ids=["nothing", "half", "one and a half"]
)
def test_a_connection_that_owes_a_request_is_closed(scripted, monkeypatch, sent):
    monkeypatch.setattr(wire, "REQUEST_SECONDS", 0.5)
    with nuisances.connection(scripted) as client:
        client.sendall(sent)
        assert until_closed(client).count(b"HTTP/1.1 200") == sent.count(HEALTH)


def test_idle_connections_make_way_for_new_ones_but_open_sockets_stay(strict, scripted):
    with ExitStack() as held, scripted.socket() as open_socket:
        oldest, *_ = [held.enter_context(nuisances.connection(scripted)) for _ in range(9)]
        assert until_closed(oldest) == b""
        assert spoken(scripted, "Hi.") and open_socket.ping().wait(30)


def test_long_headers_are_refused_with_the_reason(scripted):
    with nuisances.connection(scripted) as client:
        client.sendall(b"GET /health HTTP/1.1\r\nx-long: ".ljust(protocols.MAX_HEADER_BYTES + 1, b"a"))
        assert until_closed(client).endswith(b"The headers are larger than 65536 bytes.")


@pytest.mark.parametrize("ask", [nuisances.ask_over_rest, nuisances.ask_over_socket])
def test_a_reader_that_never_resumes_is_dropped_and_pays(strict, scripted, engine, caplog, ask):
    engine.piece_samples = 12_000
    caplog.set_level("INFO", "vartalaap")
    with nuisances.connection(scripted) as client:
        ask(scripted, client)
        eventually(
            lambda: "cancelled" in [getattr(each, "fields", {}).get("outcome") for each in caplog.records]
        )
        with pytest.raises(ConnectionResetError):
            until_closed(client)
    eventually(lambda: len(scripted.get("/v1/usage").json()["entries"]) == 1)


@pytest.mark.parametrize(
    ("flood", "ending"),
    [
        ("pings", TimeoutError),
        ("malformed messages", TimeoutError),
        ("empty fragments", ConnectionError),
        ("header bytes", ConnectionError),
        ("pipelined requests", ConnectionError),
    ],
)
def test_a_flood_is_stopped_however_fast_it_is_parsed(scripted, monkeypatch, flood, ending):
    monkeypatch.setattr(wire, "PARSING_SHARE", 1)
    with nuisances.connection(scripted) as client, pytest.raises(ending):
        repeated = nuisances.FLOODS[flood](scripted, client)
        client.settimeout(0.5 if ending is TimeoutError else 30)
        for _ in range(1024):
            client.sendall(repeated * ((1 << 14) // len(repeated)))
