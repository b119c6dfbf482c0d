import json

import pytest
import requests

from tests.api.reading import refusal, spoken
from tests.doc_examples import examples_in
from vartalaap.accounts import dictionaries

ZORVANE = {"word": "Zorvane", "say": "zor vain"}
NGUYEN = {"word": "Nguyen", "phonemes": "wˈɪn"}


@pytest.fixture(autouse=True)
def no_other_process_to_wait_for(monkeypatch):
    monkeypatch.setattr(dictionaries, "SPREAD_S", 0)


def send(api, method, body=None, kind="application/json", **query):
    data = json.dumps({"entries": body}) if isinstance(body, list) else body and body.encode("utf-8-sig")
    headers = {"x-api-key": api.key, "content-type": kind}
    return requests.request(method, api.url + "/v1/dictionary", data=data, params=query, headers=headers)


def entries(response):
    assert response.status_code == 200, response.text
    return response.json()["entries"]


def test_the_examples_change_what_this_key_says_and_no_other(server, api, tmp_path):
    own = server.new_client()
    printed = [example.run(own, tmp_path) for example in examples_in("dictionary.md")]
    assert printed[0] == "Call zor vain.\n"
    words = [entry["word"] for entry in json.loads(printed[1])["entries"]]
    assert words == ["Zorvane", "Nguyen", "SBI Yono", "QwikPay"]
    assert spoken(own, "Use QwikPay.") == spoken(api, "Use quick pay.") != spoken(api, "Use QwikPay.")


def test_adding_correcting_removing_and_replacing(scripted):
    corrected = {"word": "zorvane", "say": "zor van"}
    assert entries(send(scripted, "GET")) == []
    assert entries(send(scripted, "PATCH", [ZORVANE, NGUYEN, NGUYEN | {"say": None}])) == [ZORVANE, NGUYEN]
    assert entries(send(scripted, "PATCH", [corrected])) == [corrected, NGUYEN]
    assert entries(send(scripted, "DELETE", word=" Zorvane")) == [NGUYEN]
    assert entries(send(scripted, "PUT", "word\tsay\nZorvane\t zor  vain ", "text/csv; charset=utf-8")) == [
        ZORVANE
    ]
    assert entries(send(scripted, "GET")) == [ZORVANE]
    assert entries(send(scripted, "PUT", [])) == []


def test_a_refusal_says_where_and_changes_nothing(scripted):
    send(scripted, "PUT", [ZORVANE])
    full = [{"word": f"w{number}", "say": "a"} for number in range(1000)]
    for request, status, message in [
        (["PUT", [NGUYEN, {"word": "x"}]], 400, "entries[1]: give either say or phonemes"),
        (["PUT", [{"word": 7}]], 400, "entries[0].word: Expected `str`"),
        (["PUT", [{"word": "\ud800", "say": "a"}]], 400, "lone surrogate"),
        (["PUT", "{}"], 400, "missing required field `entries`"),
        (["PUT", "word,say\na,b"], 400, "a CSV file needs Content-Type: text/csv"),
        (["PUT", "word,say\n,\n", "text/csv"], 400, "the file has no entries"),
        (["PUT", "word,say\nab,c\n\nAb,d", "text/csv"], 400, "row 4: Ab is read differently in row 2"),
        (["PUT", "word,say\nab,????", "text/csv"], 400, "row 2: say: must be words"),
        (["PUT", [*full, NGUYEN]], 413, "at most 1000 entries"),
        (["PATCH", full], 413, "at most 1000 entries"),
        (["DELETE"], 400, "word"),
    ]:
        refused = refusal(send(scripted, *request))
        assert refused[0] == status and message in refused[1]
    assert refusal(send(scripted, "DELETE", word="Nguyen")) == (404, "no entry for Nguyen")
    assert entries(send(scripted, "GET")) == [ZORVANE]


def test_it_needs_a_key(scripted):
    scripted.key = "vt_live_wrong"
    for method in ("GET", "PUT", "PATCH", "DELETE"):
        assert refusal(send(scripted, method, [], word="a")) == (401, "invalid api key")
