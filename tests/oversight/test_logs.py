import asyncio
import json
import logging
import os
import socket

import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from perf import nuisances
from perf.local_server import answers
from tests.api.reading import RATE, eventually, spoken
from vartalaap import logs

WORD = "zanzibar"


def lines_for(watched, request_id):
    eventually(lambda: json.dumps(request_id) in watched.server.log.read_text())
    lines = [json.loads(line) for line in watched.server.log.read_text().splitlines() if line.startswith("{")]
    return [line for line in lines if line.get("request_id") == request_id]


def test_an_utterance_has_one_line_under_its_request_id(watched, caller):
    request_id = 'call "7", {turn} %s \\n'
    audio = spoken(caller, "Hello.", request_id=request_id)
    [line] = lines_for(watched, request_id)
    expected = {"level": "info", "interface": "rest", "voice": "kiara", "characters": 6, "outcome": "spoken"}
    assert line.items() >= expected.items()
    assert line["audio_s"] == pytest.approx(len(audio) / 2 / RATE, abs=0.001)
    assert 0 <= line["queue_ms"] < line["first_audio_ms"]


def test_an_error_names_the_id_under_which_it_is_logged(watched, caller):
    request_id = caller.post(text="").headers["x-request-id"]
    [line] = lines_for(watched, request_id)
    assert (line["outcome"], line["status"]) == ("refused", 400)


def test_no_key_and_no_text_reaches_a_log_or_a_metric(watched, caller):
    wrong_key = "vt_live_" + WORD
    for fields in [
        {},
        {"voice": WORD},
        {"style": WORD},
        {"text": WORD * 99},
        {"text": f"<break time={WORD}/>"},
    ]:
        assert caller.post(**{"text": WORD} | fields).content and caller.exchange(**{"text": WORD} | fields)
    assert caller.post("/v1/audio/speech", input=WORD, response_format=WORD).status_code == 400
    assert caller.post("/v1/normalize", text=WORD).ok
    assert caller.get(f"/{WORD}", api_key=caller.key).status_code == 404
    assert caller.get("/v1/usage", cursor=WORD, limit=WORD).status_code == 400
    assert (
        requests.post(caller.url + "/v1/tts", headers={"x-api-key": wrong_key}, timeout=30).status_code == 401
    )
    for url in (
        f"{caller.socket_url}?api_key={wrong_key}",
        f"{caller.socket_url}/{WORD}?api_key={caller.key}",
    ):
        with pytest.raises(InvalidStatus):
            connect(url)
    with connect(f"{caller.socket_url}?api_key={caller.key}") as connection:
        connection.send("{" + WORD)
        assert next(answers(connection))["status"] == 400
        connection.send(WORD.encode() + b"\xff", text=True)
    with nuisances.connection(caller) as client:
        client.sendall(f"{WORD} /?api_key={caller.key} HTTP/9\r\n\r\n".encode())
        assert b" 400 " in client.recv(4096)
    spoken(caller, "Hi.", request_id="the last")
    eventually(
        lambda: lines_for(watched, "the last") and "UnicodeDecodeError" in watched.server.log.read_text()
    )

    written = watched.scrape() + "".join(log.read_text() for log in watched.server.home.rglob("*.log"))
    assert WORD not in written.lower() and caller.key not in written


def test_a_fault_is_logged_with_its_place_but_without_its_values(caplog):
    def fail(text):
        raise KeyError(text)

    async def fail_in_a_callback():
        asyncio.get_running_loop().call_soon(fail, WORD)
        await asyncio.sleep(0)

    asyncio.run(fail_in_a_callback())
    [line] = map(logs.JsonLines().format, caplog.records)
    assert WORD not in line and json.loads(line)["exception"] == "KeyError" and "in fail" in line


def test_a_log_that_nobody_reads_drops_lines_and_holds_up_nothing(monkeypatch):
    monkeypatch.setattr(logs, "MOST_WAITING", 10)
    dropped, (unread, written) = [], socket.socketpair()
    with written, logs.never_waiting(lambda: dropped.append(1), written.fileno()), unread:
        for _ in range(1000):
            logging.error("x" * 10_000)
        assert 900 < len(dropped) < 1000


def test_a_full_disk_costs_only_the_lines():
    dropped, full = [], os.open("/dev/full", os.O_WRONLY)
    with logs.never_waiting(lambda: dropped.append(1), full):
        logging.error("one")
        logging.error("two")
        eventually(lambda: len(dropped) == 2)
    os.close(full)
