import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from tests.audio.signals import babble, decibels, ebur128, hiss, loudness, tone
from vartalaap.audio.pcm import pcm16
from vartalaap.audio.postfx import OutputChain, source_loudness
from vartalaap_engine.contract import SAMPLE_RATE

PROFILES = ["default", "telephony"]
MS = SAMPLE_RATE // 1000
each_profile = pytest.mark.parametrize("profile", PROFILES)
quickly = settings(derandomize=True, deadline=None, max_examples=40, database=None)


def through(samples, profile, source_lufs, cuts=()):
    chain = OutputChain(profile, source_lufs)
    return np.concatenate([*map(chain.process, np.split(samples, sorted(cuts))), chain.flush()])


def change_db(samples, profile):
    """What the filters alone do: at this level the chain neither corrects nor limits."""
    quiet = samples / 100
    return decibels(through(quiet, profile, -16)[100 * MS :]) - decibels(quiet[100 * MS :])


@each_profile
@pytest.mark.parametrize("miscalibration", [-1.5, 0, 1.5])
@pytest.mark.parametrize(
    ("seconds", "pitch", "scale"), [(3, 110, 1), (3, 220, 0.05), (5, 90, 3), (30, 160, 1)]
)
def test_speech_lands_within_one_lu(profile, miscalibration, seconds, pitch, scale):
    speech = babble(seconds, seed=pitch, pitch=pitch) * scale
    out = through(speech, profile, source_loudness(speech, profile) + miscalibration)
    assert loudness(out) == pytest.approx(-16, abs=1)


@each_profile
def test_ffmpeg_agrees_on_loudness_and_peak(profile):
    speech = babble(6)
    integrated, peak = ebur128(pcm16(through(speech, profile, source_loudness(speech, profile))))
    assert integrated == pytest.approx(-16, abs=1)
    assert peak <= -1


@each_profile
def test_the_level_is_right_from_the_first_frame(profile):
    steady = tone(1000, 2, peak=0.01)
    out = through(steady, profile, source_loudness(steady, profile))
    assert loudness(np.tile(out[20 * MS : 80 * MS], 10)) == pytest.approx(-16, abs=0.2)


def test_the_gain_rests_in_pauses_and_leaves_emphasis_alone():
    words = [tone(1000, 0.5, peak) for peak in [0.1, 0.05, 0, 0, 0.1, 0.07] * 10]
    speech = np.concatenate(words)
    out = through(speech, "default", source_loudness(speech, "default"))
    gains = [
        decibels(after) - decibels(before)
        for before, after in zip(words, np.split(out, len(words)), strict=True)
        if before.any()
    ]
    assert np.abs(np.diff(gains)).max() < 1.5
    assert np.ptp(gains[len(gains) // 2 :]) < 0.5


HARD_TO_LIMIT = {
    "peaks between samples": tone(6000, 0.5, phase=np.pi / 4),
    "near the top of the band": tone(11_000, 0.5) * (tone(7, 0.5) > 0),
    "white noise": np.random.default_rng(0).normal(0, 0.1, 500 * MS),
    "square wave": np.sign(tone(110, 0.5)) / 10,
    "clicks": (np.arange(500 * MS) % 1999 == 0) / 2,
    "speech cut off at a peak": babble(0.2),
}


@each_profile
def test_nothing_passes_the_true_peak_ceiling(profile):
    outputs = [
        np.pad(through(samples.astype(np.float32), profile, source_lufs), (0, 10 * MS))
        for samples in HARD_TO_LIMIT.values()
        for source_lufs in (-24, -36, -56)
    ]
    assert -1.5 < ebur128(pcm16(np.concatenate(outputs)))[1] <= -1


@quickly
@given(
    st.sampled_from(PROFILES),
    st.lists(st.floats(-1, 1, width=32), min_size=1, max_size=60),
    st.integers(0, 23),
)
def test_no_burst_passes_the_ceiling(profile, burst, offset):
    samples = np.pad(np.array(burst, dtype=np.float32), (20 * MS + offset, 20 * MS))
    out = through(samples, profile, -30)
    assert np.abs(signal.resample_poly(out, 8, 1)).max() <= 10 ** (-1 / 20)


@quickly
@given(st.sampled_from(PROFILES), st.lists(st.integers(0, 1500 * MS) | st.integers(0, 300), max_size=30))
def test_the_result_does_not_depend_on_the_cuts(profile, cuts):
    speech = babble(1.5)
    assert pcm16(through(speech, profile, -30, cuts)) == pcm16(through(speech, profile, -30))


@quickly
@given(st.sampled_from(PROFILES), st.lists(st.integers(0, 200) | st.integers(0, 8000), max_size=8))
def test_at_most_5_ms_is_held_back_and_flush_gives_the_rest(profile, sizes):
    chain, held = OutputChain(profile, -20), 0
    for size in sizes:
        out = chain.process(np.full(size, 0.1, dtype=np.float32))
        held += size - len(out)
        assert 0 <= held <= 5 * MS
        assert out.dtype == np.float32
    assert len(chain.flush()) == held


@each_profile
def test_the_output_is_in_step_with_the_input_which_is_left_untouched(profile):
    click = np.zeros(100 * MS, dtype=np.float32)
    click[[5, 1234]] = 0.1
    click.flags.writeable = False
    assert np.abs(through(click, profile, -16)).argmax() == 1234


def test_the_fade_in_lasts_10_ms():
    out = through(tone(2000, 0.1), "default", -16)
    envelope = np.abs(out).reshape(-1, MS).max(axis=1) / 0.1
    assert envelope[0] < 0.03
    assert np.all(np.diff(envelope[:10]) > 0)
    assert envelope[5] < 0.7
    assert envelope[10:] == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(
    ("profile", "hertz", "low", "high"),
    [
        ("default", 20, -30, -18),
        ("default", 120, -0.5, 0),
        ("default", 3200, -0.1, 0.1),
        ("default", 6500, -0.1, 0.1),
        ("telephony", 100, -30, -18),
        ("telephony", 300, -3.2, -2.8),
        ("telephony", 1000, 0, 0.5),
        ("telephony", 2500, 2, 3),
        ("telephony", 3200, 2.9, 3.1),
        ("telephony", 4000, 2, 3),
    ],
)
def test_frequency_response(profile, hertz, low, high):
    assert low < change_db(tone(hertz, 0.6), profile) < high


def test_telephony_softens_sibilants_but_not_the_top_of_a_vowel():
    assert change_db(hiss(0.5), "telephony") < -4
    vowel = tone(500, 0.5) + tone(6500, 0.5, peak=0.02)
    before, after = (np.abs(np.fft.rfft(x))[3250] for x in (vowel, through(vowel, "telephony", -16)))
    assert after > 0.9 * before


@pytest.mark.parametrize("pause", [0, 5])
def test_source_loudness_agrees_with_pyloudnorm(pause):
    speech = np.concatenate([babble(4), babble(pause) / 30, babble(2, seed=1) / 2])
    speech = np.tanh(speech * 20) / 20  # no peaks for the limiter to take
    assert source_loudness(speech, "default") == pytest.approx(loudness(speech), abs=0.1)


def test_source_loudness_allows_for_the_limiter():
    peaky = tone(1000, 1, peak=0.02) * np.where(np.arange(1000 * MS) % (100 * MS) >= 99 * MS, 10, 1)
    source_lufs = source_loudness(peaky, "default")
    assert source_lufs < loudness(peaky) - 0.8
    assert loudness(through(peaky, "default", source_lufs)[: 500 * MS]) == pytest.approx(-16, abs=0.5)


@each_profile
@pytest.mark.parametrize("length", [0, 1, SAMPLE_RATE])
def test_silence_stays_silent(profile, length):
    silence = np.zeros(length, dtype=np.float32)
    assert source_loudness(silence, profile) == -70
    assert pcm16(through(silence, profile, -70)) == bytes(2 * length)
