import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from vartalaap.text.vocabulary import phoneme_ids
from vartalaap_engine.alignment import fitted_to_pauses
from vartalaap_engine.contract import STEP_SAMPLES


def fitted(phonemes, starts, loud):
    """All in steps. `loud` is drawn with # for sound, and . for a faint one."""
    levels = np.array([{"#": 0, ".": -37, " ": -60}[step] for step in loud], np.float32)
    ids = np.array(phoneme_ids(phonemes), np.int32)
    return list(fitted_to_pauses(np.array(starts, np.int32) * STEP_SAMPLES, ids, levels) // STEP_SAMPLES)


def test_words_reach_to_the_edges_of_a_pause():
    assert fitted("ab, cd.", [0, 3, 5, 9, 15, 21, 23, 29], " ########          #######    ") == [
        *(1, 3, 9, 9),
        *(19, 21, 26, 26),
    ]


def test_a_faint_first_sound_is_part_of_its_word():
    assert fitted("fa", [0, 7, 12], " ......#####") == [1, 7, 12]


def test_a_closure_inside_a_word_moves_nothing():
    assert fitted("abc d", [0, 2, 14, 18, 19, 22], "###        ###########") == [0, 2, 14, 18, 19, 22]


@settings(derandomize=True)
@given(
    st.data(),
    st.text("ab ,(", min_size=1, max_size=20),
    st.lists(st.sampled_from(["##", " " * 8]), min_size=1),
)
def test_phonemes_stay_in_order_and_inside_the_speech(data, phonemes, stretches):
    loud, count = "".join(stretches), len(phonemes) + 1
    starts = sorted(data.draw(st.lists(st.integers(0, len(loud)), min_size=count, max_size=count)))
    moved = fitted(phonemes, starts, loud)
    assert moved == sorted(moved) and moved[0] >= 0 and moved[-1] <= len(loud)
