"""Romanised Hindi in sentences. The examples in docs/romanised-hindi.md run here too."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.data.score import accepted
from vartalaap.text.normalise import normalise
from vartalaap.text.romanised import to_devanagari
from vartalaap.text.words import Word, written

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "romanised-hindi.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"\| `(.+?)` \| `(.+?)` \|", MANUAL)
# These have a spelling that fits two words.
KNOWN_MISSES = {"fresh2-022", "fresh4-056", "fresh6-008", "fresh6-031"}


def read(text, digits="hi"):
    return written(to_devanagari(normalise(text, "hi-IN", digits)))


def cases(pattern):
    files = sorted((ROOT / "tests" / "data").glob(pattern))
    return [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]


def test_the_manual_is_right():
    assert len(EXAMPLES) > 5
    assert [(text, read(text)) for text, _ in EXAMPLES] == EXAMPLES


def test_the_evaluation_sets_are_read_right():
    romanised = cases("roman*.jsonl")
    misses = {case["id"] for case in romanised if not accepted(read(case["text"]), case["accept"])}
    assert len(romanised) > 400
    assert misses <= KNOWN_MISSES


def test_english_and_devanagari_sentences_are_left_alone():
    sentences = [
        normalise(case["text"], "hi-IN", "en") for case in cases("dev.jsonl") + cases("speech.jsonl")
    ]
    assert len(sentences) == 390
    assert [written(words) for words in sentences if to_devanagari(words) != words] == []


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("mein kal aaunga", "मैं कल आऊंगा"),
        ("account main paise hain", "account में पैसे हैं"),
        ('"Orders" mein jaiye', "Orders में जाइए"),
        ("aapke plan (Gold) ki validity", "आपके plan Gold की validity"),
        ("aap kaha ho", "आप कहाँ हो"),
        ("aapne kya kaha", "आपने क्या कहा"),
        ("kal aap busy the", "कल आप busy थे"),
        ("ye the best plan hai", "ये the best plan है"),
        ("use mat batana", "उसे मत बताना"),
        ("card use mat karna", "card use मत करना"),
        ("bank ki or se", "bank की ओर से"),
        ("byaj dar se dar lagta hai", "ब्याज दर से डर लगता है"),
        ("order 10 minute me aayega", "order दस minute में आएगा"),
        ("Delhi to Nagpur ki bus hai", "Delhi to Nagpur की bus है"),
        ("Divya ji kal aayengi", "Divya जी कल आएंगी"),
        ("kisi ko KABHI mat batana", "किसी को कभी मत बताना"),
        ("Café mein miliye", "Café में मिलिए"),
        ("kabhi-kabhi to-do list banti hai", "कभी-कभी to-do list बनती है"),
    ],
)
def test_context_settles_a_spelling(text, spoken):
    assert accepted(read(text), [spoken]), read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Manav, do you want me to book it?",
        "Bina Dutta will call you in the morning.",
        "The rate is at par.",
        "I am in. Me too. So do we.",
    ],
)
def test_english_stays_english_even_after_hindi(text):
    assert read(text) == text
    assert read(f"Theek hai. {text}") == f"ठीक है. {text}"


def test_an_address_of_names_stays_as_it_is():
    assert read("Niharika Prakash, Modi Nagar, Ranchi.").isascii()


def test_the_parts_of_an_address_stay_as_they_are_and_prove_nothing():
    assert read("mail aap.ka.ghar@kal.in to me").isascii()
    assert read("aap.ka@kal.in par likhein").startswith("aap dot ka at kal dot")


def test_a_word_spelt_out_stays_as_it_is():
    words = [Word("aapka", 0, 5), Word("KA", 6, 8, spelled=True), Word("hai", 9, 12)]
    assert written(to_devanagari(words)) == "आपका KA है"


TEXTS = st.one_of(
    st.sampled_from(["main", "me", "to", "the", "is", "ki", "hai", "Ram", "ji", "order", "है", "use", "it's"]),
    st.from_regex(r"[A-Za-z]{1,50}(-[a-z]{1,4})?", fullmatch=True),
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.tuples(TEXTS, st.sampled_from(["", "", "", ",", "."])), max_size=12))
def test_only_the_letters_of_a_word_ever_change(typed):
    words = [Word(text, 60 * at, 60 * at + len(text), after=mark) for at, (text, mark) in enumerate(typed)]
    for word, rewritten in zip(words, to_devanagari(words), strict=True):
        assert replace(rewritten, text=word.text) == word
        assert rewritten.text == word.text or re.fullmatch("[ऀ-ॿ]+(-[ऀ-ॿ]+)?", rewritten.text)
