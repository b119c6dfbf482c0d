import json
from contextlib import ExitStack

import pytest
from websockets.exceptions import InvalidStatus

from perf import nuisances
from perf.local_server import answers
from tests.api.reading import events, eventually, spoken

BUSY = "all workers busy and the queue is full; retry"
FLOOD_MEGABYTES = 48


@pytest.fixture
def held():
    with ExitStack() as stack:
        yield stack


def test_a_keys_sockets_are_limited_over_all_workers(watched, caller, neighbour, held):
    sockets = [held.enter_context(caller.socket()) for _ in range(24)]
    with pytest.raises(InvalidStatus) as refused:
        caller.socket()
    response = refused.value.response
    assert (response.status_code, response.headers["retry-after"]) == (503, "1")
    assert json.loads(response.body) == {
        "error": BUSY,
        "detail": "this key is at its limit of 24 open sockets",
    }
    assert events(neighbour.exchange(text="Hi."), "end") and spoken(caller, "Hi.")

    sockets[0].close()
    eventually(lambda: watched.metric("sockets") == 23)
    assert events(caller.exchange(text="Hi."), "end")


def test_a_keys_utterances_are_limited_over_all_workers(caller, neighbour, held):
    sockets = [held.enter_context(caller.socket()) for _ in range(12)]
    for connection in sockets:
        connection.send('{"type": "flush", "request_id": "open", "text": "Hi."}')
        assert next(answers(connection))["type"] == "start"
    detail = "this key is at its limit of 12 utterances in progress"
    refused = caller.post(text="Hi.")
    assert (refused.status_code, refused.json()) == (503, {"error": BUSY, "detail": detail})
    [failure] = caller.exchange(text="Hi.")
    assert failure.items() >= {"error": "busy", "status": 503, "retry_after": 1, "detail": detail}.items()
    assert caller.post("/v1/audio/speech", input="Hi.").json()["error"]["message"] == detail
    assert spoken(neighbour, "Hi.") and not caller.get("/v1/usage").json()["entries"]

    sockets[0].send('{"type": "end", "request_id": "open"}')
    assert events(answers(sockets[0]), "end")
    eventually(lambda: caller.post(text="Hi.", stream=False).ok)


def test_a_keys_queued_requests_are_limited_over_its_sockets(caller, neighbour, held):
    """No one socket has too many waiting, but one of the workers gets two sockets."""
    for _ in range(3):
        connection = held.enter_context(caller.socket())
        connection.send('{"type": "append", "request_id": "holds up the rest"}')
        for _ in range(200):
            connection.send(json.dumps(nuisances.LONG_REQUEST))
        connection.send('{"type": "cancel", "request_id": "marks the end"}')
        if (answer := next(answers(connection)))["type"] == "error":
            break
    assert answer["detail"] == "this key has over 8 MB of queued requests and unread audio"
    assert spoken(neighbour, "Hi.")
    held.close()
    eventually(lambda: all(caller.post(text="Hi.", stream=False).ok for _ in range(8)))


@pytest.mark.parametrize("ask", [nuisances.ask_over_rest, nuisances.ask_over_socket])
def test_little_is_made_or_kept_for_clients_that_never_read(watched, caller, neighbour, held, ask):
    """They ask for 20 minutes of audio, which is over 100 MB."""
    made, megabytes = watched.at_rest("audio_seconds_total"), watched.megabytes()
    for _ in range(5):
        ask(caller, held.enter_context(nuisances.connection(caller)))
    eventually(lambda: watched.metric("audio_seconds_total") > made + 30)
    assert watched.at_rest("audio_seconds_total") - made < 300
    assert watched.megabytes() - megabytes < 60
    assert spoken(neighbour, "Hi.")


def test_a_reader_that_falls_behind_gets_the_same_audio_and_pays_once(watched, caller):
    request = nuisances.LONG_REQUEST | {"text": nuisances.LONG_TEXT[:2000], "postfx": False}
    whole = caller.post(**request).content
    made = watched.at_rest("audio_seconds_total")
    paused = caller.post(**request)
    assert watched.at_rest("audio_seconds_total") - made < 0.7 * len(whole) / 96_000
    assert paused.content == whole
    assert [entry["characters"] for entry in caller.get("/v1/usage").json()["entries"]] == [2000] * 2


@pytest.mark.parametrize("flood", nuisances.FLOODS)
def test_a_flood_is_held_back_while_others_are_served(watched, caller, neighbour, flood):
    megabytes = watched.megabytes()
    with nuisances.connection(caller) as client:
        repeated = nuisances.FLOODS[flood](caller, client)
        assert not nuisances.pour(client, repeated, FLOOD_MEGABYTES, seconds=1)
        assert all(spoken(neighbour, "Hi.") for _ in range(4))
        assert watched.megabytes() - megabytes < FLOOD_MEGABYTES / 2
