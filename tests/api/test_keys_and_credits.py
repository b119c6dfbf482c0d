"""Keys and metering as callers meet them, on the real server."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from perf.local_server import answers
from tests.api.reading import eventually, refusal

OUT_OF_CREDITS = "out of credits: top up at https://tts.vartalaap.si/billing (or move to a monthly plan)"


def log_of(client):
    return [(entry["request_id"], entry["characters"]) for entry in client.get("/v1/usage").json()["entries"]]


@pytest.mark.parametrize(
    ("headers", "error"),
    [
        ({}, "missing x-api-key"),
        ({"authorization": "Basic abc"}, "missing x-api-key"),
        ({"x-api-key": "vt_live_wrong"}, "invalid api key"),
        ({"authorization": "Bearer vt_live_wrong"}, "invalid api key"),
    ],
)
def test_no_good_key_is_a_real_401_everywhere(api, headers, error):
    for method, path in [("POST", "/v1/tts"), ("POST", "/v1/normalize"), ("GET", "/v1/usage")]:
        assert refusal(requests.request(method, api.url + path, json={"text": "Hi."}, headers=headers)) == (
            401,
            error,
        )
    with pytest.raises(InvalidStatus) as refused:
        connect(api.socket_url, additional_headers=headers)
    assert (refused.value.response.status_code, json.loads(refused.value.response.body)) == (
        401,
        {"error": error},
    )


def test_a_key_works_as_a_bearer_token_and_in_a_sockets_url_only(api):
    bearer = {"authorization": f"bearer {api.key}"}
    assert requests.get(api.url + "/v1/usage", headers=bearer).status_code == 200
    assert requests.get(api.url + "/v1/usage", params={"api_key": api.key}).status_code == 401
    for url, headers in [(api.socket_url, bearer), (f"{api.socket_url}?api_key={api.key}", {})]:
        with connect(url, additional_headers=headers) as connection:
            connection.send('{"text": "Zorvane"}')
            assert list(answers(connection))[-1]["type"] == "end"


def test_no_key_or_text_reaches_a_log_or_the_data_folder(server, api, settings):
    with connect(f"{api.socket_url}?api_key={api.key}") as connection:
        connection.send('{"text": "Quillfeather"}')
        list(answers(connection))
    with pytest.raises(InvalidStatus):
        connect(f"{api.socket_url}?api_key={api.key}0")
    api.get("/v1/usage")
    for file in [*server.home.iterdir(), settings.cache / f"triton-{server.settings['port']}.log"]:
        assert api.key.encode() not in file.read_bytes() and b"Quillfeather" not in file.read_bytes()


def test_an_allow_list_and_a_revocation_hold_on_an_open_socket(server):
    client = server.new_client("--voices", "saanvi,kiara", "--name", "doomed")
    assert refusal(client.post(text="Hi.", voice="sahil")) == (403, "voice sahil not allowed for this key")
    with client.socket() as connection:

        def status():
            connection.send('{"text": "Hi.", "voice": "sahil"}')
            return json.loads(connection.recv(timeout=10))["status"]

        assert status() == 403
        server.command("keys", "revoke", "doomed").check_returncode()
        eventually(lambda: status() == 401, seconds=5)
    assert refusal(client.post(text="Hi.")) == (401, "invalid api key")


def test_each_utterance_is_charged_once_and_refusals_are_free(server):
    client = server.new_client("--credits", "10")
    assert client.post(text="🙂").status_code == 400
    assert client.post("/v1/normalize", text="Free.").status_code == 200
    assert client.post(text=" Yes. ", request_id="same", stream=False).status_code == 200
    assert client.exchange(text="हाँ जी।", request_id="same")[-1]["type"] == "end"
    assert log_of(client) == [("same", 7), ("same", 4)]
    assert client.get("/v1/usage").json()["balance"] == -1
    assert refusal(client.post(text="More.")) == (402, OUT_OF_CREDITS)
    assert client.exchange(text="More.", request_id="x") == [
        {"type": "error", "request_id": "x", "error": OUT_OF_CREDITS, "status": 402}
    ]

    first = client.get("/v1/usage", limit=1).json()
    second = client.get("/v1/usage", limit=1, cursor=first["next_cursor"]).json()
    assert [page["entries"][0]["characters"] for page in (first, second)] == [7, 4]
    assert refusal(client.get("/v1/usage", limit=0))[1].startswith("limit: ")


def test_parallel_requests_cannot_spend_a_balance_many_times(server):
    client = server.new_client("--credits", "5")
    with ThreadPoolExecutor(8) as callers:
        statuses = callers.map(lambda _: client.post(text="Yes.", stream=False).status_code, range(8))
    assert sorted(statuses) == [200] * 2 + [402] * 6
    assert client.get("/v1/usage").json()["balance"] == -3


def test_leaving_pays_for_the_utterance_in_flight_and_not_for_those_queued(server):
    client, text = server.new_client("--credits", "9000"), "Yes, it is. " * 99 + "Goodbye now."
    client.post(text=text, request_id="rest").close()
    eventually(lambda: log_of(client))
    with client.socket() as connection:
        for name in ("flying", "queued"):
            connection.send(json.dumps({"text": text, "request_id": name}))
        connection.recv(timeout=30)
    eventually(lambda: len(log_of(client)) > 1)
    assert log_of(client) == [("flying", 1200), ("rest", 1200)]
    assert client.get("/v1/usage").json()["balance"] == 6600
