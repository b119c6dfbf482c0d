"""The other rates and codecs, as the installed ffmpeg decodes them."""

from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from tests.audio.signals import babble, decibels, encoded, heard, rate_of, tone
from vartalaap.audio.encoders import OutputFormat, encoder_for
from vartalaap.audio.framing import FRAME_SAMPLES
from vartalaap.audio.postfx import OutputChain, source_loudness
from vartalaap_engine.contract import SAMPLE_RATE

SPEECH = babble(3)
ALL = [*get_args(OutputFormat), "aac", "flac"]
RESAMPLED = [name for name in ALL if name.startswith("pcm") and name != "pcm_24000"]
# What G.711's steps, and the lossy codecs, leave of the waveform.
LEAST_SNR_DB = {"ulaw_8000": 33, "alaw_8000": 33, "mp3": 15, "aac": 20}


@pytest.mark.parametrize("format", ALL)
def test_the_sound_keeps_its_shape_its_place_and_its_length(format):
    rate, vowel = rate_of(format), [(hertz, 0.1) for hertz in (217, 731, 2313)]

    def chord(rate):
        time = np.arange(rate) / rate
        return (
            sum(peak * np.sin(2 * np.pi * hertz * time) for hertz, peak in vowel) * np.sin(np.pi * time) ** 2
        )

    data = encoded(format, chord(SAMPLE_RATE).astype(np.float32), range(FRAME_SAMPLES, SAMPLE_RATE, 7680))
    played = heard(format, data)[round(encoder_for(format).delay_s * rate) :]
    assert 0 <= len(played) - rate <= (1024 if format in ("mp3", "aac") else 0)
    assert decibels(chord(rate)) - decibels(played[:rate] - chord(rate)) > LEAST_SNR_DB.get(format, 70)


@pytest.mark.parametrize("format", RESAMPLED)
def test_the_band_is_flat_and_nothing_folds_into_it_or_is_mirrored_above_it(format):
    rate = rate_of(format)
    edge = min(rate, SAMPLE_RATE) / 2
    for hertz in [300, 0.85 * edge, 0.97 * edge, *np.arange(edge + 20, 11_990, 777)]:
        played = np.frombuffer(encoded(format, tone(hertz, 0.5, peak=0.9)), "<i2")[400:-400] / 32768
        bins, power = signal.periodogram(played, rate, ("kaiser", 14), scaling="spectrum")
        wanted = abs(bins - hertz) < 15
        assert power[~wanted].max() < 0.9**2 / 2 * 1e-8
        if hertz <= 0.85 * edge:
            assert decibels(played) == pytest.approx(decibels(tone(hertz, 0.5, peak=0.9)), abs=0.1)


@pytest.mark.parametrize("format", ALL)
@settings(derandomize=True, deadline=None, max_examples=15)
@given(length=st.integers(FRAME_SAMPLES, 9000), cuts=st.lists(st.integers(0, 9000), max_size=6).map(sorted))
def test_joins_leave_no_trace(format, length, cuts):
    assert encoded(format, SPEECH[:length], cuts) == encoded(format, SPEECH[:length])


@pytest.mark.parametrize("format", [name for name in ALL if name not in ("mp3", "aac")])
def test_the_first_frame_leaves_at_once_but_for_6_ms(format):
    encoder = encoder_for(format)
    first = heard(format, encoder.header() + encoder.encode(SPEECH[:FRAME_SAMPLES]))
    assert 0.074 <= len(first) / rate_of(format) <= 0.08


@pytest.mark.parametrize("format", ["mp3", "aac"])
def test_a_lossy_codec_keeps_back_less_than_130_ms(format):
    encoder = encoder_for(format)
    so_far = heard(format, encoder.header() + encoder.encode(SPEECH[:9600]))
    assert len(so_far) / SAMPLE_RATE - encoder.delay_s > 0.4 - 0.13


@pytest.mark.parametrize("format", ["ulaw_8000", "alaw_8000", "pcm_8000", "pcm_48000", "mp3", "aac"])
def test_limited_speech_stays_under_the_ceiling(format):
    chain = OutputChain("telephony", source_loudness(SPEECH, "telephony"), encoder_for(format).headroom_db)
    played = heard(format, encoded(format, chain.process(SPEECH)))
    assert -3 < 20 * np.log10(abs(signal.resample_poly(played, 4, 1)).max()) < -1


@pytest.mark.parametrize("format", ["ulaw_8000", "pcm_16000", "flac"])
def test_samples_beyond_full_scale_never_wrap(format):
    loud = tone(100, 0.2, peak=3)
    played = signal.resample_poly(heard(format, encoded(format, loud)), SAMPLE_RATE, rate_of(format))
    assert abs(played - loud.clip(-1, 1))[200:-200].max() < 0.1
