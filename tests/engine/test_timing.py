import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from vartalaap_engine.timing import drift, frames_per_phoneme, natural_seconds, rounded, speech_steps

seeded = settings(derandomize=True, deadline=None, max_examples=100)


@st.composite
def predictions(draw):
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    return random.lognormal(0.8, 0.6, draw(st.integers(3, 512))).clip(max=50).astype(np.float32)


@seeded
@given(predictions())
def test_at_speed_one_without_noise_the_durations_are_the_models_own(predicted):
    assert (frames_per_phoneme(predicted, 1, np.zeros(len(predicted))) == rounded(predicted)).all()


@seeded
@given(predictions(), st.floats(0.4, 2.3), st.floats(0, 2))
def test_the_total_follows_the_speed_and_no_phoneme_is_skipped_needlessly(predicted, speed, temperature):
    noise = temperature * drift(np.random.default_rng(0), len(predicted))
    spoken = frames_per_phoneme(predicted, speed, noise)[1:-1]
    assert abs(spoken.sum() - rounded(predicted)[1:-1].sum() / speed) <= 0.6
    assert (spoken == 0).sum() == max(0, len(spoken) - spoken.sum())


def test_closing_punctuation_is_not_part_of_the_natural_length():
    ids = np.array([0, 50, 3, 16, 50, 4, 0], np.int32)
    assert natural_seconds(ids, np.array([14, 2, 4, 1, 3, 7, 1], np.float32)) == 0.25


def levels(*runs):
    return np.concatenate([np.full(steps, level, np.float32) for steps, level in runs])


def test_a_soft_start_and_a_final_burst_are_speech():
    heard = levels((30, -80), (4, -60), (20, -15), (10, -80), (2, -55), (30, -80))
    assert [speech_steps(heard, room) for room in (0, 41, 99)] == [range(29, stop) for stop in (67, 70, 84)]


def test_a_faint_tick_far_from_any_word_is_not():
    assert speech_steps(levels((30, -80), (20, -15), (30, -80), (1, -60), (9, -80)), 0) == range(29, 51)


def test_a_word_after_a_long_pause_is():
    assert speech_steps(levels((20, -15), (60, -80), (10, -30)), 0) == range(90)
