"""ALBERT's stand-in: its training, and how near the served one keeps to ALBERT's prosody."""

import numpy as np
import pytest
import torch

from perf.prosody import compare_prosody
from vartalaap.text.vocabulary import SYMBOLS, phoneme_ids
from vartalaap_export.distil.optimiser import Schedule
from vartalaap_export.distil.phrasing import (
    batched_ids,
    error,
    harm_of_errors,
    lesson_from,
    train,
    untrained_student,
)
from vartalaap_export.prompts import Prompt
from vartalaap_export.student.phrasing import load_phrasing

LONG = (
    "If you have not received the parcel by Friday evening, please call our support line with your order "
    "number and we will either send a replacement or refund the full amount to the card that you paid with."
)


@pytest.mark.parametrize(
    ("voice", "text"),
    [
        ("ananya", "Shall I send the code again?"),
        ("kiara", "Your balance is $4,210.75, and nothing is due."),
        ("saanvi", "ज्ञानेश, आपका ऋण (loan) मंज़ूर है!"),
    ],
)
def test_the_served_weights_keep_alberts_rhythm_and_melody(kokoro, voices, voice, text):
    found = compare_prosody(kokoro, load_phrasing(), Prompt.of(text, voices[voice]))
    assert 0 < found.durations < 0.1
    assert found.length < 0.05
    assert found.semitones < 0.6
    assert found.melody > 0.9


@pytest.mark.parametrize(
    ("voice", "text"),
    [("kevin", "Zhivago's azure yacht — “Joy” — vanished; who'd have thought?"), ("arjun", LONG)],
    ids=["odd", "long"],
)
def test_odd_and_long_sentences_stray_further_but_keep_their_length_and_range(kokoro, voices, voice, text):
    found = compare_prosody(kokoro, load_phrasing(), Prompt.of(text, voices[voice]))
    assert found.durations < 0.16 and found.semitones < 0.9
    assert found.length < 0.05
    assert found.liveliness == pytest.approx(1, abs=0.1)


def test_training_sees_every_symbol_and_pads_nothing():
    prompts = [Prompt(str(number), [50] * (20 + number % 7), None, 1, None) for number in range(6000)]
    batches = list(batched_ids(prompts))
    assert sum(map(len, batches)) == len(prompts)
    assert all(ids[:, 1:-1].all() and not ids[:, [0, -1]].any() for ids in batches)
    assert set(np.concatenate([ids.flatten() for ids in batches])) == {0, *phoneme_ids("".join(SYMBOLS))}


def test_training_learns_what_is_heard(kokoro, voices):
    torch.manual_seed(0)
    teacher, prompts = (
        kokoro.phonemes.albert,
        [Prompt.of(text, voices["kiara"]) for text in ("Yes.", "Why not?")],
    )
    harm = harm_of_errors(kokoro, prompts)
    assert not prompts[0].features(kokoro).requires_grad
    lessons = [lesson_from(teacher, ids) for ids in batched_ids(prompts)]
    student = untrained_student(teacher, lessons[0])
    before = error(student, lessons[1], harm)
    train(student, lessons, lessons, harm, Schedule(steps=15, batch=2, peak_rate=0.03))
    assert error(student, lessons[1], harm) < 0.7 * before
