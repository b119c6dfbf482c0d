"""The OpenAI route, through OpenAI's own SDK."""

import base64
import json
import re

import numpy as np
import openai
import pytest
import requests

from tests.api.reading import RATE, decoded, samples_of
from tests.doc_examples import DOCS, each_example_in
from vartalaap.api.openai import ALIASES
from vartalaap.audio.encoders import encoder_for
from vartalaap.errors import ApiError

NAMES = "alloy ash ballad cedar coral echo fable marin nova onyx sage shimmer verse"


def speak(api, **fields):
    fields = {"model": "tts-1", "voice": "alloy", "input": "Hold on.", "extra_body": {"seed": 1}} | fields
    with openai.OpenAI(base_url=api.url + "/v1", api_key=api.key, max_retries=0) as client:
        return client.audio.speech.create(**fields)


def last_entry(api):
    return api.get("/v1/usage").json()["entries"][0]


@pytest.fixture(scope="module")
def pcm(api):
    return speak(api, response_format="pcm")


def test_pcm_is_what_our_own_route_gives(api, pcm):
    assert pcm.response.headers["content-type"] == "audio/pcm"
    assert pcm.content == api.post(text="Hold on.", voice="kiara", format="pcm16", seed=1).content


@pytest.mark.parametrize(
    ("format", "media"), [("mp3", "mpeg"), ("opus", "ogg"), ("aac", "aac"), ("flac", "flac"), ("wav", "wav")]
)
def test_every_format_holds_the_same_speech(api, pcm, format, media):
    reply = speak(api, **{} if format == "mp3" else {"response_format": format})
    assert reply.response.headers["content-type"] == f"audio/{media}"
    expected = samples_of(pcm.content)
    heard = decoded(reply.content)[round(encoder_for(format).delay_s * RATE) :]
    assert 0 <= len(heard) - len(expected) < 0.05 * RATE
    assert np.corrcoef(heard[: len(expected)], expected)[0, 1] > 0.97


@pytest.mark.parametrize("speed", [0.25, 4])
def test_the_whole_range_of_speeds_is_spoken(api, pcm, speed):
    paced = speak(api, response_format="pcm", speed=speed).content
    assert len(paced) * speed == pytest.approx(len(pcm.content), rel=0.03)


@each_example_in("openai.md")
def test_example_saves_speech(api, tmp_path, example):
    example.run(api, tmp_path)
    assert decoded((tmp_path / "otp.mp3").read_bytes()).std() > 0.05


@pytest.mark.parametrize("format", ["wav", "aac"])
def test_events_carry_the_same_bytes_and_then_the_charge(scripted, format):
    reply = speak(scripted, response_format=format, stream_format="sse", instructions="Be kind.")
    assert reply.response.headers["content-type"] == "text/event-stream"
    *deltas, done = [json.loads(event.removeprefix("data: ")) for event in reply.text.split("\n\n")[:-1]]
    assert {delta["type"] for delta in deltas} == {"speech.audio.delta"}
    audio = b"".join(base64.b64decode(delta["audio"]) for delta in deltas)
    assert audio == speak(scripted, response_format=format).content
    assert (done["type"], done["usage"]["total_tokens"]) == ("speech.audio.done", 8)


def test_the_aliases_are_openais_names_our_voices_and_those_in_the_manual(voices):
    assert sorted(ALIASES) == NAMES.split()
    for pair in ALIASES.values():
        english, hinglish = (voices[name].recipe for name in pair)
        assert (english.language, hinglish.language, english.gender) == ("en-US", "hi-IN", hinglish.gender)
    rows = re.findall(r"`(\w+)` \| ([a-z]+) \| ([a-z]+) ", (DOCS / "openai.md").read_text(encoding="utf-8"))
    assert {name: tuple(pair) for name, *pair in rows} == ALIASES


def test_who_speaks(scripted):
    for fields, voice in [
        ({"voice": "ash"}, "kevin"),
        ({"voice": "ash", "input": "आपका order ready है।"}, "sahil"),
        ({"voice": "ash", "model": "ananya"}, "ananya"),
        ({"voice": "arjun", "model": "ananya"}, "arjun"),
        ({"voice": {"id": "nova"}, "model": "gpt-4o-mini-tts"}, "emily"),
    ]:
        speak(scripted, **fields)
        assert last_entry(scripted)["voice"] == voice


def test_the_longest_input_is_spoken_and_charged_under_its_id(scripted):
    text = ("The van goes past the market, and then over the old bridge. " * 70)[:4095] + "."
    reply = speak(scripted, input=text, response_format="pcm")
    entry = last_entry(scripted)
    assert (entry["characters"], entry["request_id"]) == (4096, reply.response.headers["x-request-id"])


def test_a_refusal_names_its_field_and_costs_nothing(scripted):
    for field, value in [
        ("input", "a " * 2048 + "a"),
        ("input", " "),
        ("input", None),
        ("voice", "nobody"),
        ("voice", {}),
        ("speed", 0.24),
        ("speed", 4.01),
        ("response_format", "ogg"),
        ("stream_format", "json"),
        ("style", "angry"),
    ]:
        with pytest.raises(openai.BadRequestError) as caught:
            speak(scripted, extra_body={field: value})
        assert (caught.value.type, caught.value.param) == ("invalid_request_error", field)
        assert field in caught.value.body["message"]
    assert scripted.get("/v1/usage").json()["entries"] == []


@pytest.mark.parametrize(
    "body",
    [b"{", b'{"input": "\\ud800"}', b'{"input": "Hi", "voice": {"id": "\\ud800"}}', b" " * 2**21],
    ids=["broken", "surrogate", "nested surrogate", "huge"],
)
def test_a_body_that_cannot_be_read_gets_the_same_shape(scripted, body):
    reply = requests.post(scripted.url + "/v1/audio/speech", body, headers={"x-api-key": scripted.key})
    assert reply.status_code in (400, 413)
    assert list(reply.json()["error"]) == ["message", "type", "param", "code"]


def test_keys_credits_and_voice_lists_hold(server, api):
    for client, status, code in [
        (type(api)(api.url, "sk-wrong"), 401, "invalid_api_key"),
        (server.new_client("--credits", "0"), 402, "insufficient_quota"),
        (server.new_client("--voices", "saanvi"), 403, None),
    ]:
        with pytest.raises(openai.APIStatusError) as caught:
            speak(client)
        assert (caught.value.status_code, caught.value.code) == (status, code)


def test_a_failure_before_any_audio_is_a_server_error_that_says_when_to_retry(scripted, engine):
    engine.stops_after, engine.error = 0, ApiError(503, "worker gone", retry_after=1)
    with pytest.raises(openai.InternalServerError) as caught:
        speak(scripted, stream_format="sse")
    assert (caught.value.type, caught.value.response.headers["retry-after"]) == ("server_error", "1")
