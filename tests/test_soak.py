"""That each of the soak's checks can fail."""

import numpy as np
import pytest

from perf.soak.checks import Footprint, credit_faults, growth_faults
from perf.soak.orders import OPENAI_FORMATS, OWN_FORMATS, is_same_speech
from tests.audio.signals import babble
from vartalaap.audio.encoders import encoder_for


@pytest.mark.parametrize("format", sorted({*OWN_FORMATS, *OPENAI_FORMATS} - {"pcm"}))
def test_rounding_is_the_same_speech_but_a_strange_word_or_an_early_end_is_not(format):
    def encoded(samples):
        encoder = encoder_for(format)
        return encoder.header() + encoder.encode(samples.astype(np.float32)) + encoder.finish()

    speech = babble(3)
    rounded = speech + np.random.default_rng(0).normal(0, 1e-4, len(speech))
    invaded = np.concatenate([speech[:24_000], babble(3, seed=1)[24_000:31_000], speech[31_000:]])
    verdicts = [
        is_same_speech(encoded(speech), encoded(x), format) for x in (rounded, invaded, speech[:-7000])
    ]
    assert verdicts == [True, False, False]


def test_growth_is_a_fault_unless_it_levels_off():
    assert not list(growth_faults([Footprint(900 + 9 * min(n, 20), 50, 50) for n in range(90)]))
    assert len(list(growth_faults([Footprint(1420 + n, 50 + n, 50 + n) for n in range(90)]))) == 4


@pytest.mark.parametrize(
    ("charges", "balance", "reserved", "faults"),
    [
        ([("a", 5)], 95, 0, 0),
        ([("a", 4)], 96, 0, 1),
        ([("a", 5), ("a", 5)], 90, 0, 1),
        ([("a", 5), ("refused", 5)], 90, 0, 1),
        ([], 100, 0, 1),
        ([("a", 5)], 94, 0, 1),
        ([("a", 5)], 95, 5, 1),
    ],
)
def test_credits_must_add_up(charges, balance, reserved, faults):
    entries = [{"request_id": name, "characters": characters} for name, characters in charges]
    usage = {"entries": entries, "balance": balance, "reserved": reserved}
    assert len(list(credit_faults(usage, {"a": range(5, 6)}, 100))) == faults
