"""Live text, barge-in, timestamps and control, through a real socket."""

import json
import re
import time

import numpy as np
import pytest
import requests

from tests.api.reading import RATE, decoded, events, eventually, frames, samples_of, spoken
from tests.doc_examples import each_example_in
from vartalaap import utterance
from vartalaap.api import conversation
from vartalaap.errors import ApiError


def send(socket, kind, request_id="t", text=None, **options):
    socket.send(json.dumps({"type": kind, "request_id": request_id, "text": text, **options}))


def until(socket, *kinds):
    """Everything up to the next of these events, or to an utterance's last."""
    items = []
    while not events(items[-1:], *kinds, "end", "error", "cancelled"):
        message = socket.recv(timeout=60)
        items.append(json.loads(message) if isinstance(message, str) else message)
    assert not kinds or items[-1]["type"] in kinds, items[-1]
    return items


def outcome(socket):
    last = until(socket)[-1]
    return last["request_id"], last.get("status", last["type"])


def charges(client):
    return [entry["characters"] for entry in client.get("/v1/usage").json()["entries"]]


def sound_of(items):
    return samples_of(b"".join(frames(items)))


class TestWithTheRealEngine:
    def test_speech_starts_before_the_text_is_whole_and_sounds_as_the_whole_does(self, api):
        with api.socket() as socket:
            for piece in ("Hel", "lo.", " Pay ₹1,2"):
                send(socket, "append", text=piece, voice="ananya", seed=1)
            items = until(socket, "chunk_end")
            for piece in ("0", "0.", "50", "."):
                send(socket, "append", text=piece, voice="kevin")
            send(socket, "end")
            items += until(socket)
        whole = api.exchange(text="Hello. Pay ₹1,200.50.", voice="ananya", seed=1, request_id="t")
        assert items[0] == {name: whole[0][name] for name in whole[0].keys() - {"chunks", "normalized"}}
        assert events(items, "chunk") == events(whole, "chunk")
        assert np.allclose(sound_of(items), sound_of(whole), atol=2e-3)
        assert items[-1]["audio_s"] == whole[-1]["audio_s"] and items[-1]["chunks"] == 2

    def test_opus_is_whole_though_the_end_comes_after_the_speech(self, api):
        with api.socket() as socket:
            send(socket, "append", text="Umbrella", voice="kevin", format="opus")
            send(socket, "flush")
            items = until(socket, "chunk_end")
            send(socket, "end")
            items += until(socket)
        assert len(decoded(b"".join(frames(items)))) / RATE == pytest.approx(items[-1]["audio_s"], abs=1e-3)

    def test_after_a_cancel_only_the_new_turn_is_heard(self, api):
        with api.socket() as socket:
            send(socket, None, "a", "This is the old turn. " * 50, voice="kiara")
            send(socket, "append", "b", "So is this. ")
            items = until(socket, "first_audio_ms")
            send(socket, "cancel", None)
            send(socket, "append", "b", "It comes late. ")
            send(socket, None, "c", "Sure.", voice="kiara", seed=1)
            items += until(socket)
            queued, new = until(socket), until(socket)
        assert items[-1] == {
            "type": "cancelled",
            "request_id": "a",
            "audio_s": pytest.approx(len(sound_of(items)) / RATE, abs=1e-3),
            "stopped": True,
        }
        assert queued == [{"type": "cancelled", "request_id": "b", "audio_s": 0, "stopped": True}]
        assert {item["request_id"] for item in new if isinstance(item, dict)} == {"c"}
        assert b"".join(frames(new)) == spoken(api, "Sure.")

    @pytest.mark.parametrize(
        ("text", "options"),
        [
            ('<break time="200ms"/>Okay? Pay <break time="300ms"/> $40.', {"voice": "kiara"}),
            ("जी हाँ। कुल ₹40 <break/> दीजिए।", {"speed": 1.6, "profile": "telephony"}),
            ("Wait. It is late.", {"voice": "arjun", "speed": 0.8, "output_format": "mp3"}),
        ],
    )
    def test_timestamps_are_true_at_pauses_and_come_before_their_audio(self, api, text, options):
        with api.socket() as socket:
            for character in text:
                send(socket, "append", text=character, timestamps=True, seed=1, **options)
            send(socket, "end")
            items = until(socket)
        chunks = [event["words"] for event in events(items, "words")]
        words = [word for chunk in chunks for word in chunk]
        assert [word["word"] for word in words] == re.sub("<.*?>", " ", text).split()
        assert all(text.startswith(word["word"], word["offset"]) for word in words)
        moments = [word[edge] for word in words for edge in ("start", "end")]
        assert moments == sorted(moments)

        is_mp3 = "output_format" in options
        sound = decoded(b"".join(frames(items))) if is_mp3 else sound_of(items)
        power = np.square(sound[: len(sound) // 240 * 240]).reshape(-1, 240).mean(axis=1)
        loud = np.flatnonzero(power > power.max() / 10**3.5) / 100
        phrases = np.split(loud, np.flatnonzero(np.diff(loud) > 0.2) + 1)
        heard = [[phrase[0], phrase[-1] + 0.01] for phrase in phrases]
        assert np.array([[chunk[0]["start"], chunk[-1]["end"]] for chunk in chunks]) == pytest.approx(
            np.array(heard), abs=0.05
        )
        for event in [] if is_mp3 else events(items, "words"):
            assert len(sound_of(items[: items.index(event)])) / RATE <= event["words"][0]["start"]

    def test_a_break_adds_exactly_its_silence(self, api):
        plain = samples_of(spoken(api, "Hi. Bye.", postfx=False, speed=2))
        text = '<break time="1s"/>Hi. <break time="500ms"/>Bye.<break time="250ms"/>'
        paused = samples_of(spoken(api, text, postfx=False, speed=2))
        assert len(paused) - len(plain) == 1.75 * RATE
        assert not paused[:RATE].any() and np.array_equal(paused[paused != 0], plain[plain != 0])

    def test_a_dictionary_is_used_for_its_key_alone(self, server, api):
        owner = server.new_client()
        entries = [{"word": "Yahoo! Mail", "say": "post"}, {"word": "Zorvane", "phonemes": "ˈæpᵊl"}]
        requests.put(
            owner.url + "/v1/dictionary", json={"entries": entries}, headers={"x-api-key": owner.key}
        ).raise_for_status()
        with owner.socket() as socket:
            for character in "Yahoo! Mail, Zorvane.":
                send(socket, "append", text=character, voice="kiara", seed=1)
            send(socket, "end")
            assert b"".join(frames(until(socket))) == spoken(api, "post, apple.")
        readings = [client.post("/v1/normalize", text="Yahoo! Mail").json() for client in (owner, api)]
        assert [reading["normalized"] for reading in readings] == ["post", "Yahoo! Mail"]

    def test_credit_that_runs_out_ends_the_utterance(self, server):
        client = server.new_client("--credits", "2")
        with client.socket() as socket:
            send(socket, "append", text="Hi! ")
            until(socket, "chunk_end")
            send(socket, "append", text="Bye! ")
            assert outcome(socket) == ("t", 402)
        eventually(lambda: charges(client) == [3])

    @each_example_in("live.md")
    def test_the_live_example_runs(self, api, tmp_path, example):
        assert "₹1,250." in example.run(api, tmp_path)

    @each_example_in("control.md")
    def test_the_control_example_runs(self, api, tmp_path, example):
        example.run(api, tmp_path)
        assert len(decoded((tmp_path / "token.wav").read_bytes())) > 1.5 * RATE


class TestWithAScriptedEngine:
    def test_a_silent_sender_holds_no_slot_and_is_not_timed(self, scripted, monkeypatch):
        monkeypatch.setattr(utterance, "WALL_LIMIT_SECONDS", 2)
        with scripted.socket() as socket:
            send(socket, "append", text="Hello there. And")
            until(socket, "chunk_end")
            assert scripted.post(text="Next.", stream=False).status_code == 200
            time.sleep(2)
            send(socket, "append", text=" now. ")
            send(socket, "end")
            assert outcome(socket) == ("t", "end")
        assert charges(scripted) == [len("Hello there. And now."), len("Next.")]

    def test_the_time_limit_goes_on_when_text_does(self, scripted, engine, monkeypatch):
        monkeypatch.setattr(utterance, "WALL_LIMIT_SECONDS", 2)
        with scripted.socket() as socket:
            send(socket, "append", text="Hello there. ")
            until(socket, "chunk_end")
            engine.stops_after = 0
            send(socket, "append", text="And now. ")
            assert until(socket)[-1]["error"] == "timeout"
        assert charges(scripted) == []

    def test_a_sender_who_stays_silent_is_timed_out_and_pays_for_what_was_said(self, scripted, monkeypatch):
        monkeypatch.setattr(conversation, "IDLE_SECONDS", 0.2)
        with scripted.socket() as socket:
            send(socket, "append", text="Hello there. ")
            send(socket, None, "next", "Hi.")
            assert [outcome(socket), outcome(socket)] == [("t", 408), ("next", "end")]
        assert charges(scripted) == [3, 12]

    def test_only_an_utterance_that_has_not_begun_can_be_busy(self, scripted, engine):
        with scripted.socket() as begun, scripted.socket() as late:
            send(begun, "append", text="Hello there. ")
            until(begun, "chunk_end")
            engine.stops_after = 1
            playing = scripted.post(text="Hi.")
            for socket in (begun, late):
                send(socket, "append", text="And now.")
                send(socket, "end")
            assert outcome(late) == ("t", 503)
            engine.released.set()
            assert playing.content and outcome(begun) == ("t", "end")

    def test_cancel_stops_the_engine_and_only_what_it_names(self, scripted, engine):
        engine.stops_after = 1
        with scripted.socket() as socket:
            for name in ("speaking", "queued", "kept"):
                send(socket, None, name, name)
            until(socket, "first_audio_ms")
            for name in ("queued", "speaking"):
                send(socket, "cancel", name)
                assert outcome(socket) == (name, "cancelled")
            until(socket, "first_audio_ms")
            assert engine.active == 1
            engine.released.set()
            assert outcome(socket) == ("kept", "end")
            for name in ("kept", None):
                send(socket, "cancel", name)
                assert until(socket) == [
                    {"type": "cancelled", "request_id": name or "", "audio_s": 0, "stopped": False}
                ]
        assert charges(scripted) == [len("kept"), len("speaking")]

    def test_no_audio_follows_a_cancel_though_much_is_ready(self, scripted, engine):
        engine.piece_samples = 240_000
        with scripted.socket() as socket:
            send(socket, None, text="Go on. " * 30, postfx=False)
            items = until(socket, "first_audio_ms")
            send(socket, "cancel")
            items += until(socket)
            send(socket, "end", "next")
            assert [item["type"] for item in until(socket)] == ["start", "end"]
        assert items[-1]["audio_s"] == pytest.approx(len(sound_of(items)) / RATE, abs=1e-3)

    def test_nothing_to_say_is_no_error_and_costs_nothing(self, scripted):
        with scripted.socket() as socket:
            send(socket, "flush", "unknown")
            send(socket, "append", text="🙂 <break/> …", format="opus")
            send(socket, "flush")
            send(socket, "end")
            start, end = until(socket)
        assert (start["type"], end["type"], end["chunks"], end["audio_s"]) == ("start", "end", 0, 0)
        assert charges(scripted) == []

    @pytest.mark.parametrize(
        ("opening", "status"),
        [
            ({"voice": "nobody"}, 400),
            ({"speed": 9}, 400),
            ({"timestamps": "yes"}, 400),
            ({"text": 5}, 400),
            ({"text": "বাংলা. "}, 400),
            ({"text": '<break time="soon"/>Hi. '}, 400),
            ({"text": "a " * 2001}, 413),
        ],
    )
    def test_a_refused_utterance_has_one_error_and_frees_its_id_at_its_end(self, scripted, opening, status):
        with scripted.socket() as socket:
            send(socket, "append", **opening)
            assert outcome(socket) == ("t", status)
            for text in ("This is dropped. ", "Hi."):
                send(socket, "append", text=text)
                send(socket, "end")
            assert [chunk["text"] for chunk in events(until(socket), "chunk")] == ["Hi."]
        assert charges(scripted) == [3]

    def test_messages_about_no_utterance_are_refused_and_other_types_are_requests(self, scripted):
        with scripted.socket() as socket:
            for kind, name in [("append", None), ("end", ""), ("cancel", ""), ("cancel", 7)]:
                send(socket, kind, name)
                assert "request_id" in until(socket)[-1]["error"]
            for kind in ("speak", ["append"]):
                send(socket, kind, text="Hi.")
                assert outcome(socket) == ("t", "end")

    def test_a_failure_of_ours_in_a_later_passage_costs_nothing(self, scripted, engine):
        with scripted.socket() as socket:
            send(socket, "append", text="Hello there. ")
            until(socket, "chunk_end")
            engine.error, engine.stops_after = ApiError(500, "worker gone"), 0
            send(socket, "append", text="And now. ")
            assert outcome(socket) == ("t", 500)
        assert scripted.get("/v1/usage").json()["balance"] == 10**7

    def test_leaving_with_an_utterance_open_pays_for_it(self, scripted):
        with scripted.socket() as socket:
            send(socket, "append", text="Hello there. And")
            until(socket, "chunk_end")
        eventually(lambda: charges(scripted) == [16])
