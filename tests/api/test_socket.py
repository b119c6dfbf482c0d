"""`WS /v1/tts/stream` against the real server."""

import json
import re

import pytest
from websockets.exceptions import ConnectionClosed

from perf.local_server import answers
from tests.api.reading import RATE, decoded, events, frames, spoken

TEXT = "Hold on. It costs $5."


@pytest.fixture(scope="module")
def items(api):
    return api.exchange(text=TEXT, voice="kiara", seed=1, request_id="t1", stream=False)


def timeline(items):
    return " ".join("audio" if isinstance(item, bytes) else item["type"] for item in items)


def test_events_come_in_the_contracts_order(items):
    order = "start chunk audio first_audio_ms (audio )+chunk_end chunk (audio )+chunk_end end"
    assert re.fullmatch(order, timeline(items))
    assert {item["request_id"] for item in items if isinstance(item, dict)} == {"t1"}


def test_start_says_what_is_in_effect(items, api):
    assert items[0] == {
        "type": "start",
        "request_id": "t1",
        "voice": "kiara",
        "format": "pcm16",
        "chunks": 2,
        "normalized": "Hold on. It costs five dollars.",
        "speed": 1.0,
        "postfx": "default",
    }
    other = api.exchange(text="जी", format="wav", postfx=False, pace=2)[0]
    assert (other["format"], other["postfx"], other["speed"], other["voice"]) == ("pcm16", None, 2, "saanvi")


def test_the_audio_is_what_rest_gives(items, api):
    assert len(frames(items)[0]) == 3840
    assert b"".join(frames(items)) == spoken(api, TEXT)


def test_every_figure_is_true(items):
    (first,), ends, (end,) = (events(items, kind) for kind in ("first_audio_ms", "chunk_end", "end"))
    assert [(chunk["chunk"], chunk["text"]) for chunk in events(items, "chunk")] == [
        (0, "Hold on."),
        (1, "It costs five dollars."),
    ]
    assert all(0 < chunk["tokens"] < 10 for chunk in events(items, "chunk"))
    for number, chunk in enumerate(ends):
        assert (chunk["chunk"], chunk["eos"], chunk["stop"], chunk["prefill_cached"]) == (
            number,
            True,
            "eos",
            False,
        )
        assert 0 < chunk["eos_step"] < chunk["frames"] < chunk["max_frames"]
        assert chunk["frames"] * 0.08 == pytest.approx(chunk["audio_s"] + 0.04, abs=0.041)
    assert end["audio_s"] == pytest.approx(len(b"".join(frames(items))) / 2 / RATE, abs=1e-3)
    assert end["audio_s"] == pytest.approx(sum(chunk["audio_s"] for chunk in ends), abs=2e-3)
    assert (end["frames"], end["chunks"]) == (sum(chunk["frames"] for chunk in ends), 2)
    assert 0 < ends[0]["prefill_ms"] < end["ttfa_ms"] <= first["ms"] < end["wall_ms"]
    assert end["rtf"] == pytest.approx(end["wall_ms"] / 1000 / end["audio_s"], abs=2e-3)


def test_opus_starts_with_its_header_pages_and_ends_before_end(api):
    items = api.exchange(text="Umbrella.", voice="kevin", format="opus")
    header, *_, last = frames(items)
    assert header.count(b"OggS") == 2 and b"OpusHead" in header and b"OpusTags" in header
    assert timeline(items).startswith("start chunk audio audio first_audio_ms")
    end_of_stream = 4
    assert last[last.rindex(b"OggS") + 5] & end_of_stream
    assert len(decoded(b"".join(frames(items)))) / RATE == pytest.approx(items[-1]["audio_s"], abs=1e-3)


def test_messages_are_answered_in_order_and_errors_leave_the_socket_open(api):
    messages = [
        json.dumps({"text": "One.", "request_id": "a"}),
        b"binary",
        "{broken",
        json.dumps({"text": "🙂🙂", "request_id": "b"}),
        json.dumps({"text": "a" * 4001, "request_id": "c"}),
        json.dumps({"text": "Hi.", "format": ["wav"], "request_id": "d"}),
        json.dumps({"text": "Two.", "request_id": "e"}),
    ]
    with api.socket() as connection:
        for message in messages:
            connection.send(message)
        one, binary, broken, empty, long, mistyped, two = (list(answers(connection))[-1] for _ in messages)
    assert [(last["type"], last["request_id"]) for last in (one, two)] == [("end", "a"), ("end", "e")]
    assert binary["error"] == "expected a JSON text message"
    assert broken["error"].startswith("invalid JSON") and mistyped["error"].startswith("format: ")
    assert empty == {
        "type": "error",
        "request_id": "b",
        "error": "nothing to say after normalisation",
        "status": 400,
    }
    assert (long["request_id"], long["status"]) == ("c", 413)


def test_a_huge_message_closes_the_socket_as_too_big(api):
    with api.socket() as connection, pytest.raises(ConnectionClosed) as closed:
        connection.send(" " * (2**20 + 1))
        connection.recv(timeout=10)
    assert closed.value.rcvd is None or closed.value.rcvd.code == 1009


def test_after_an_interruption_only_the_new_turn_is_heard(api):
    with api.socket() as connection:
        for _ in range(3):
            connection.send(json.dumps({"text": "This is the old turn. " * 50, "voice": "kiara"}))
        next(item for item in answers(connection) if isinstance(item, bytes))
    items = api.exchange(text="Sure, go ahead.", voice="kiara", seed=1)
    assert b"".join(frames(items)) == spoken(api, "Sure, go ahead.")
