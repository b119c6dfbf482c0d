import io
import os
import struct
import subprocess
import sys
import wave

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.audio.signals import babble, decibels, encoded, heard
from vartalaap.audio import ogg_opus
from vartalaap.audio.encoders import check_codecs, encoder_for
from vartalaap_engine.contract import SAMPLE_RATE

SPEECH = babble(3)


def pages(data):
    """The flags and the granule position of each Ogg page; fails on a partial one."""
    found, at = [], 0
    while at < len(data):
        magic, flags, position, segments = struct.unpack_from("<4sxBq12xB", data, at)
        assert magic == b"OggS"
        found.append((flags, position))
        at += 27 + segments + sum(data[at + 27 : at + 27 + segments])
    assert at == len(data)
    return found


def test_content_types():
    types = [encoder_for(format).content_type for format in ("wav", "pcm16", "opus")]
    assert types == ["audio/wav", "audio/pcm", "audio/ogg"]


def test_pcm16_rounds_and_never_wraps():
    samples = np.array([0, 0.5, -0.5, 1.6 / 32768, 1, -1, 1.5, -1e6, np.inf], dtype=np.float32)
    values = np.frombuffer(encoded("pcm16", samples), "<i2")
    assert values.tolist() == [0, 16384, -16384, 2, 32767, -32768, 32767, -32768, 32767]


def test_a_complete_wav_is_what_the_standard_library_writes():
    expected = io.BytesIO()
    with wave.open(expected, "wb") as writer:
        writer.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        writer.writeframes(encoded("pcm16", SPEECH))
    assert encoded("wav", SPEECH, total=len(SPEECH)) == expected.getvalue()


def test_a_streamed_wav_is_one_header_then_pcm16_and_reads_to_its_end():
    streamed, pcm = encoded("wav", SPEECH, [1920, 9600]), encoded("pcm16", SPEECH)
    assert streamed[44:] == pcm
    assert len(heard("opus", streamed)) == len(SPEECH)
    with wave.open(io.BytesIO(streamed)) as reader:
        assert reader.readframes(2 * len(SPEECH)) == pcm


def test_opus_decodes_to_the_same_speech_at_48_kbit():
    data = encoded("opus", SPEECH, range(1920, len(SPEECH), 7680))
    assert decibels(heard("opus", data) - SPEECH) < decibels(SPEECH) - 10
    assert 36_000 < len(data) * 8 / 3 < 56_000


@pytest.mark.parametrize("length", [100, 324, 325, 480, 1920, 24_001])
def test_opus_has_the_exact_length(length):
    assert len(heard("opus", encoded("opus", SPEECH[:length]))) == length


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(st.lists(st.integers(0, 8000), max_size=5))
def test_opus_holds_no_page_back_and_marks_both_ends(sizes):
    encoder, given_so_far, position = encoder_for("opus"), 0, 0
    header = encoder.header()
    assert pages(header) == [(2, 0), (0, 0)]
    for size in sizes:
        given_so_far += size
        for flags, position in pages(encoder.encode(SPEECH[:size])):  # noqa: B007
            assert flags == 0
        assert position == given_so_far // 480 * 960
    (pre_skip,) = struct.unpack_from("<H", header, header.index(b"OpusHead") + 10)
    assert pages(encoder.finish())[-1] == (4, pre_skip + 2 * given_so_far)


def test_opus_is_repeatable_and_clips():
    assert encoded("opus", SPEECH * 100) == encoded("opus", np.clip(SPEECH * 100, -1, 1))


def test_an_abandoned_opus_encoder_frees_its_native_memory(monkeypatch):
    freed = []
    for module, name in [(ogg_opus.opus, "opus_encoder_destroy"), (ogg_opus.ogg, "ogg_stream_clear")]:
        free = getattr(module, name)
        monkeypatch.setattr(module, name, lambda state, free=free: freed.append(free(state)))
    encoder_for("opus").header()
    assert len(freed) == 2


def in_a_new_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_missing_libraries_are_named_and_spare_the_other_formats():
    check_codecs()
    done = in_a_new_python(
        "import ctypes.util; ctypes.util.find_library = lambda name: None\n"
        "from vartalaap.audio.encoders import *\n"
        "print(len(encoder_for('wav').header())); check_codecs()"
    )
    assert done.stdout == "44\n"
    assert "SetupError" in done.stderr
    assert "apt install libopus0 libogg0 libopusfile0" in done.stderr


def test_importing_the_encoders_leaves_the_path_alone():
    done = in_a_new_python("import os, vartalaap.audio.encoders; print(os.environ['PATH'], end='')")
    assert done.stdout == os.environ["PATH"]
