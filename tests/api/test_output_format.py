"""`output_format`, on both interfaces."""

from typing import get_args

import pytest

from tests.api.reading import events, frames, refusal
from tests.audio.signals import heard, rate_of
from tests.doc_examples import each_example_in
from vartalaap.audio.encoders import OutputFormat, encoder_for

CONTENT_TYPES = {"ulaw_8000": "audio/PCMU", "alaw_8000": "audio/PCMA", "mp3": "audio/mpeg"}
ASKED = {"text": "Hold on. Nearly done.", "voice": "kiara", "seed": 1}


def test_streamed_whole_and_on_a_socket_it_is_the_same_sound(scripted):
    for format in get_args(OutputFormat):
        fields = ASKED | {"format": "opus", "output_format": format}
        streamed, whole = scripted.post(**fields), scripted.post(**fields, stream=False)
        items = scripted.exchange(**fields)
        assert streamed.headers["content-type"] == CONTENT_TYPES.get(format, "audio/pcm")
        assert streamed.content == whole.content == b"".join(frames(items))
        assert events(items, "start")[0]["format"] == format
        assert len(frames(items)) > 1 and all(frames(items))
        seconds = len(heard(format, whole.content)) / rate_of(format) - encoder_for(format).delay_s
        assert seconds == pytest.approx(
            events(items, "end")[0]["audio_s"], abs=0.025 if format == "mp3" else 0.001
        )


def test_it_changes_nothing_that_was_accepted_or_refused(scripted):
    assert scripted.post(**ASKED, output_format=None).headers["content-type"] == "audio/wav"
    for fields, message in [
        ({"format": "mp3"}, "format must be pcm16, wav or opus"),
        ({"format": "mp3", "output_format": "mp3"}, "format must be pcm16, wav or opus"),
        ({"sample_rate": 8000, "output_format": "pcm_8000"}, "sample_rate must be 24000"),
        ({"output_format": "flac"}, "output_format must be one of " + ", ".join(get_args(OutputFormat))),
    ]:
        assert refusal(scripted.post(**ASKED, **fields)) == (400, message)


@each_example_in("audio.md")
def test_example_saves_speech_for_a_phone_line(api, tmp_path, example):
    example.run(api, tmp_path)
    played = heard("ulaw_8000", (tmp_path / "otp.ulaw").read_bytes())
    assert len(played) > 8000 and played.std() > 0.05 and abs(played).max() < 0.9
