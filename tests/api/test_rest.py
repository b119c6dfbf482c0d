"""`POST /v1/tts`, a row of the contract at a time, against the real server."""

import http.client
import io
import json
import wave

import pytest
import requests

from tests.api.reading import RATE, decoded, refusal, samples_of, spoken

HOLD_ON = "Hold on. Nearly done. All set."
SPEED_ERROR = "speed must be between 0.5 and 2 (1.0 = the voice's natural pace)"


@pytest.fixture(scope="module")
def pcm(api):
    return spoken(api, HOLD_ON)


def test_the_defaults_stream_wav_in_saanvis_voice(api):
    response = api.post(text="Callback नौ चार पर करें।", seed=1)
    assert response.status_code == 200
    assert response.headers["content-type"] == "audio/wav"
    assert response.headers["transfer-encoding"] == "chunked"
    assert response.headers["cache-control"] == "no-store"
    assert response.headers["x-request-id"]
    defaults = {"voice": "saanvi", "digits": "hi", "style": "neutral", "profile": "default", "postfx": True}
    numbers = {"temperature": 0.3, "speed": 1, "sample_rate": 24000}
    assert response.content[44:] == spoken(api, "Callback नौ चार पर करें।", **defaults, **numbers)


def test_the_first_frame_is_80_ms_and_later_ones_320(api):
    response = api.post(text="Your prescription is ready.", voice="kiara", format="pcm16")
    assert response.headers["content-type"] == "audio/pcm"
    first, *middle, last = map(len, response.iter_content(None))
    assert (first, set(middle)) == (3840, {15360}) and last <= 15360


def test_streamed_wav_is_one_header_with_no_length_and_then_the_pcm(api, pcm):
    data = spoken(api, HOLD_ON, format="wav")
    assert (data[:4], data[40:44], data[44:]) == (b"RIFF", b"\xff" * 4, pcm)


def test_buffered_wav_has_its_true_length(api, pcm):
    response = api.post(text=HOLD_ON, voice="kiara", seed=1, stream=False)
    assert int(response.headers["content-length"]) == len(response.content)
    with wave.open(io.BytesIO(response.content)) as file:
        assert file.getparams()[:4] == (1, 2, RATE, len(pcm) // 2)
        assert file.readframes(len(pcm)) == pcm


def test_opus_decodes_to_the_same_length_streamed_or_not(api, pcm):
    response = api.post(text=HOLD_ON, voice="kiara", seed=1, format="opus", stream=False)
    assert response.headers["content-type"] == "audio/ogg"
    assert response.content == spoken(api, HOLD_ON, format="opus")
    assert len(decoded(response.content)) == len(samples_of(pcm))


def test_the_request_id_is_echoed(api):
    assert api.post(text="Hi.", request_id="turn 12/s0", stream=False).headers["x-request-id"] == "turn 12/s0"


@pytest.mark.parametrize(
    ("fields", "same_as"),
    [
        ({"pace": 1.5}, {"speed": 1.5}),
        ({"pace": 0.7, "speed": 1.5}, {"speed": 1.5}),
        ({"style": "excited"}, {}),
        ({"voice": "meera", "style": "sad"}, {"voice": "meera", "style": ""}),
        ({"digits": "anything"}, {}),
        ({"postfx": False, "profile": "telephony"}, {"postfx": False}),
        ({"colour": "blue", "style": None, "speed": None, "request_id": None}, {}),
        ({"temperature": 0, "seed": -5}, {"temperature": 0, "seed": 10**30}),
    ],
    ids=str,
)
def test_aliases_and_ignored_fields(api, fields, same_as):
    assert spoken(api, "No.", **fields) == spoken(api, "No.", **same_as)


@pytest.mark.parametrize(
    "fields",
    [{"seed": 2}, {"seed": None}, {"style": "sad"}, {"profile": "telephony"}, {"postfx": False}],
    ids=str,
)
def test_fields_that_change_the_sound(api, fields):
    assert spoken(api, "जी।", voice="sahil", **fields) != spoken(api, "जी।", voice="sahil")


@pytest.mark.parametrize(
    ("fields", "start"),
    [
        ({}, "OTP चार आठ"),
        ({"digits": "mixed"}, "OTP four eight"),
        ({"en_digits": True}, "OTP four eight"),
        ({"en_digits": True, "digits": "hi"}, "OTP चार आठ"),
        ({"voice": "kiara", "digits": "hi"}, "OTP four eight"),
        ({"text": "aapka order"}, "आपका order"),
        ({"text": "aapka order", "raw": True}, "aapka order"),
    ],
    ids=str,
)
def test_normalize_shows_what_the_fields_do(api, fields, start):
    reading = api.post("/v1/normalize", **{"text": "OTP 4829"} | fields).json()
    assert reading["normalized"].startswith(start)
    assert reading["chunks"] == [reading["normalized"]]


def test_the_length_limit_counts_characters_after_trimming(api):
    assert api.post("/v1/normalize", text="  " + "ठीक है। " * 499 + "ठीक हैं।" + "\n").status_code == 200


@pytest.mark.parametrize(
    ("fields", "status", "error"),
    [
        ({"text": " \n"}, 400, "text is empty"),
        ({"text": None}, 400, "text is empty"),
        *(
            ({"text": text}, 400, "nothing to say after normalisation")
            for text in ["?!…", "। । ।", "🙂🙂", "-" * 3000]
        ),
        ({"voice": "nobody"}, 400, "unknown voice nobody; see /v1/voices"),
        ({"style": "angry"}, 400, "unknown style angry; styles: excited, sad, whisper"),
        ({"format": "mp3"}, 400, "format must be pcm16, wav or opus"),
        ({"profile": "radio"}, 400, "profile must be default or telephony"),
        ({"digits": "ta"}, 400, "digits must be hi, mixed or en"),
        ({"sample_rate": 8000}, 400, "sample_rate must be 24000"),
        ({"speed": 0.49}, 400, SPEED_ERROR),
        ({"pace": 2.01}, 400, SPEED_ERROR),
        ({"temperature": -0.1}, 400, "temperature must be in [0, 2]"),
        ({"temperature": 2.1}, 400, "temperature must be in [0, 2]"),
        ({"text": "a" * 4001}, 413, "text longer than 4000 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_contracts_errors(api, fields, status, error):
    assert refusal(api.post(**{"text": "Hi."} | fields)) == (status, error)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "invalid JSON"),
        (b'{"text": "Hi."', 400, "invalid JSON"),
        (b'{"text": "\xff"}', 400, "invalid JSON"),
        (b"[" * 100_000, 400, "invalid JSON"),
        (b'["Hi."]', 400, "expected a JSON object"),
        (b'{"text": 5}', 400, "text: Expected `str`"),
        (b'{"text": "Hi.", "stream": "no"}', 400, "stream: Expected `bool`"),
        (b'{"text": "Hi.", "seed": 1.5}', 400, "seed: Expected `int"),
        (b'{"text": "Hi.", "speed": NaN}', 400, SPEED_ERROR),
        (b'{"text": "Hi.", "temperature": 1e999}', 400, "temperature must be"),
        (b'{"text": "Hi.", "speed": 1' + b"0" * 400 + b"}", 400, "speed"),
        (b'{"text": "Hi \\ud800"}', 400, "text: has a lone surrogate"),
        (b'{"text": "Hi.", "voice": "\\udc00"}', 400, "voice: has a lone surrogate"),
        (b'{"text": "Hi.", "request_id": "a\\r\\nx-evil: 1"}', 400, "request_id must be"),
        ('{"text": "Hi.", "request_id": "बात"}'.encode(), 400, "request_id must be"),
        ('{"text": "Hi வணக்கம்"}'.encode(), 400, "Tamil"),
        (json.dumps({"text": "OTP " + "79" * 200, "voice": "kiara", "raw": True}).encode(), 400, "text: "),
        (json.dumps({"text": "ba" * 500}).encode(), 400, "exceeds the chunk limit of 50 tokens"),
        (json.dumps({"text": "$777,777,777 " * 307, "voice": "kiara"}).encode(), 413, "chunks; max 64"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_is_told_its_cause(api, body, status, cause):
    actual, error = refusal(requests.post(api.url + "/v1/tts", body, headers={"x-api-key": api.key}))
    assert actual == status and cause in error


def test_a_body_saved_with_a_byte_order_mark_is_read(api):
    response = requests.post(
        api.url + "/v1/normalize", '{"text": "जी"}'.encode("utf-8-sig"), headers={"x-api-key": api.key}
    )
    assert response.json()["normalized"] == "जी"


@pytest.mark.parametrize("chunked", [False, True])
def test_a_huge_body_is_refused_before_it_has_all_come(api, chunked):
    connection = http.client.HTTPConnection(api.url.removeprefix("http://"), timeout=10)
    framing = {"transfer-encoding": "chunked"} if chunked else {"content-length": str(10**10)}
    connection.request("POST", "/v1/tts", headers={"x-api-key": api.key, **framing})
    if chunked:
        connection.send(b"fffffff\r\n" + b" " * (2**20 + 1))
    response = connection.getresponse()
    assert (response.status, json.load(response)) == (
        413,
        {"error": "request body larger than 1048576 bytes"},
    )
    connection.close()


def test_unknown_routes_and_methods_answer_in_json(api):
    assert refusal(api.get("/v2/tts")) == (404, "not found")
    assert refusal(api.get("/v1/tts")) == (405, "method not allowed")


def test_health_and_voices_need_no_key(api):
    assert requests.get(api.url + "/health").json() == {"status": "ok"}
    voices = {voice["id"]: voice for voice in requests.get(api.url + "/v1/voices").json()["voices"]}
    facts = [
        [voices[name][key] for key in ("language", "gender", "styles")]
        for name in ("sahil", "kiara", "ananya")
    ]
    assert facts == [
        ["hi-IN", "male", ["excited", "sad", "whisper"]],
        ["en-US", "female", []],
        ["en-IN", "female", []],
    ]
