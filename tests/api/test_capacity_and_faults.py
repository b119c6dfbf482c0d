import json
import socket
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
import requests
from tritonclient.utils import InferenceServerException

from perf.local_server import answers
from tests.api.reading import events, eventually, frames, refusal
from vartalaap import admission, utterance
from vartalaap.api.socket import MAX_QUEUED
from vartalaap.engine.client import Order, caller_error
from vartalaap.errors import ApiError
from vartalaap.logs import JsonLines
from vartalaap.text.script import prepare

BUSY = (503, "all workers busy and the queue is full; retry")


def spent(client):
    return 10**7 - client.get("/v1/usage").json()["balance"]


def test_a_request_waits_for_a_slot_and_then_gets_a_free_503(scripted, engine):
    engine.stops_after = 1
    playing = scripted.post(text="Hi.")
    refused = scripted.post(text="Anyone there?")
    assert refusal(refused) == BUSY and refused.headers["retry-after"] == "1"
    assert refused.elapsed.total_seconds() >= admission.LONGEST_WAIT_SECONDS - 0.01
    assert scripted.exchange(text="Anyone there?", request_id="t1") == [
        {"type": "error", "request_id": "t1", "status": 503, "retry_after": 1, "error": "busy"}
    ]
    engine.released.set()
    assert playing.content and spent(scripted) == 3


def test_a_full_queue_refuses_without_waiting_and_the_rest_are_served(scripted, engine, monkeypatch):
    monkeypatch.setattr(admission, "LONGEST_WAIT_SECONDS", 60)
    engine.stops_after = 0
    room = 1 + admission.SHORTEST_QUEUE
    with ThreadPoolExecutor(room + 1) as callers:
        calls = as_completed(
            [callers.submit(scripted.post, text="Hi.", stream=False) for _ in range(room + 1)]
        )
        assert refusal(next(calls).result()) == BUSY
        engine.released.set()
        assert [call.result().status_code for call in calls] == [200] * room


def test_a_sockets_queue_is_bounded(scripted, engine):
    engine.stops_after = 0
    with scripted.socket() as connection:
        connection.send('{"text": "Hi."}')
        eventually(lambda: engine.active)
        for number in range(MAX_QUEUED + 1):
            connection.send(json.dumps({"text": "Hi.", "request_id": str(number)}))
        *_, refused = answers(connection)
    assert (refused["request_id"], refused["error"]) == (str(MAX_QUEUED), "busy")


@pytest.mark.parametrize("stream", [True, False])
def test_leaving_before_the_first_byte_frees_the_slot(scripted, engine, stream):
    engine.stops_after = 0
    with pytest.raises(requests.Timeout):
        body = {"text": "Hi.", "stream": stream}
        requests.post(scripted.url + "/v1/tts", json=body, headers={"x-api-key": scripted.key}, timeout=1)
    eventually(lambda: not engine.active)
    engine.released.set()
    assert scripted.post(text="Hi.", stream=False).status_code == 200
    assert spent(scripted) == 6


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (ApiError(500, "worker gone"), "worker gone"),
        (KeyError("spoken words"), "internal error"),
        (None, "timeout"),
    ],
)
def test_a_failure_is_visible_on_every_interface_and_costs_nothing(
    scripted, engine, monkeypatch, caplog, error, message
):
    monkeypatch.setattr(utterance, "WALL_LIMIT_SECONDS", 60 if error else 0.5)
    engine.error, engine.stops_after = error, 0
    assert refusal(scripted.post(text="Hi.")) == (500, message)

    engine.stops_after = 1
    assert refusal(scripted.post(text="Hi.", stream=False)) == (500, message)
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        list(scripted.post(text="Hi.").iter_content(None))
    with scripted.socket() as connection:
        connection.send('{"text": "Hi."}')
        items = list(answers(connection))
        assert frames(items) and items[-1]["error"] == message and not events(items, "end")
        assert spent(scripted) == 0
        engine.released.set()
        connection.send('{"text": "Hi."}')
        assert events(answers(connection), "end")
    assert "spoken words" not in "".join(map(JsonLines().format, caplog.records))


def test_a_reader_that_pauses_holds_no_slot_and_is_not_timed(scripted, engine):
    engine.piece_samples = 2_000_000
    paused = scripted.post(text="One. Two.", format="pcm16", postfx=False)
    eventually(lambda: not engine.active)
    engine.piece_samples = 2400
    assert scripted.post(text="Next, please.", stream=False).status_code == 200
    assert len(paused.content) == 16_000_000


def test_a_client_that_leaves_in_the_middle_of_its_body_is_no_fault_of_ours(scripted, caplog):
    with socket.create_connection(("127.0.0.1", int(scripted.url.rpartition(":")[2]))) as connection:
        head = f"POST /v1/tts HTTP/1.1\r\nhost: x\r\nx-api-key: {scripted.key}\r\ncontent-length: 99\r\n\r\n"
        connection.sendall(head.encode() + b'{"te')
        assert spent(scripted) == 0
    assert spent(scripted) == 0 and not caplog.text


def test_the_engines_errors_are_put_in_the_contracts_words(voices):
    order = Order(prepare("Hi. Bye.", "en-US").chunks, voices["kiara"], speed=0.5)
    assert caller_error(InferenceServerException("frame cap reached"), order, 1).message == (
        "chunk 1: frame cap (90 frames for 1 tokens) reached without end-of-speech "
        "— generation did not finish the text"
    )
    assert caller_error(InferenceServerException("Traceback (most recent"), order, 0).message == "worker gone"
