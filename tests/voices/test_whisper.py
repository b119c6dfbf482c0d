import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from vartalaap.audio.whisper import Whisperer

RATE = 24_000


def whisper(samples, cuts=(), seed=1):
    whisperer = Whisperer(seed)
    return np.concatenate([*map(whisperer.process, np.split(samples, sorted(cuts))), whisperer.flush()])


def vowel(pitch_hz, formant_hz=1500):
    pulses = np.zeros(RATE)
    pulses[:: RATE // pitch_hz] = 1
    return signal.lfilter(*signal.iirpeak(formant_hz, Q=8, fs=RATE), pulses).astype(np.float32)


def periodicity(samples, pitch_hz):
    period = RATE // pitch_hz
    return np.corrcoef(samples[period:], samples[:-period])[0, 1]


@pytest.mark.parametrize("pitch_hz", [100, 200, 300])
def test_no_pitch_is_left(pitch_hz):
    assert periodicity(vowel(pitch_hz), pitch_hz) > 0.99
    assert abs(periodicity(whisper(vowel(pitch_hz)), pitch_hz)) < 0.2


@pytest.mark.parametrize("formant_hz", [800, 1500, 3000])
def test_formants_stay_where_they_were(formant_hz):
    hertz, power = signal.welch(whisper(vowel(100, formant_hz)), RATE)
    assert hertz[power.argmax()] == pytest.approx(formant_hz, abs=120)


def test_sound_stays_in_step_and_silence_stays_silent():
    silence = np.zeros(4800, dtype=np.float32)
    sounding = np.flatnonzero(whisper(np.concatenate([silence, vowel(200), silence])))
    assert sounding[[0, -1]] == pytest.approx([4800, 4800 + RATE], abs=0.014 * RATE)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 3000), st.lists(st.integers(0, 3000), max_size=8))
def test_length_is_kept_and_cuts_make_no_difference(length, cuts):
    samples = vowel(120)[:length]
    whispered = whisper(samples, cuts)
    assert (len(whispered), whispered.dtype) == (length, np.float32)
    np.testing.assert_array_equal(whispered, whisper(samples))


def test_at_most_14_ms_is_held_back():
    whisperer = Whisperer(1)
    held = np.cumsum([1 - len(whisperer.process(sample)) for sample in vowel(120)[:1000, None]])
    assert held.max() <= 0.014 * RATE


@pytest.mark.parametrize("seed", [-1, 2, 2**70])
def test_any_seed_chooses_its_own_noise(seed):
    assert not np.array_equal(whisper(vowel(120), seed=seed), whisper(vowel(120), seed=1))
