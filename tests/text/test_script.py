"""The whole text front, from a caller's text to chunks."""

import json
from pathlib import Path

import pytest

from vartalaap.errors import ApiError
from vartalaap.text.chunker import MAX_CHUNKS
from vartalaap.text.script import prepare
from vartalaap.text.vocabulary import MAX_PHONEMES, phoneme_ids

VOICES = {"saanvi": "hi-IN", "kiara": "en-US", "ananya": "en-IN"}
LANGUAGES = list(VOICES.values())


def refusal(text, language="en-US"):
    with pytest.raises(ApiError) as raised:
        prepare(text, language)
    return raised.value


def assert_speakable(script):
    assert " ".join(chunk.text for chunk in script.chunks) == script.normalized
    assert len(script.chunks) <= MAX_CHUNKS
    for chunk in script.chunks:
        assert len(phoneme_ids(chunk.phonemes)) <= MAX_PHONEMES
        assert all(start < end for start, end in chunk.word_ranges)


@pytest.mark.parametrize("name", ["dev", "roman", "speech"])
def test_every_sample_is_speakable(name):
    for line in (
        (Path(__file__).parents[1] / "data" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    ):
        case = json.loads(line)
        assert_speakable(prepare(case["text"], VOICES[case["voice"]], case.get("digits", "hi")))


@pytest.mark.parametrize(
    "text", ["?!…", "। । ।", "🙂🙂", "-" * 3000], ids=["marks", "dandas", "emoji", "rule"]
)
@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_to_say(text, language):
    error = refusal(text, language)
    assert (error.status, error.message) == (400, "nothing to say after normalisation")


def test_abbreviations_and_decimals_do_not_end_a_sentence():
    assert len(prepare("Dr. Rao paid 46.75 today. Thanks.", "en-IN").chunks) == 2


def test_raw_text_is_spoken_as_written():
    assert prepare("aapka order kal aayega.", "hi-IN", raw=True).normalized == "aapka order kal aayega."
    assert prepare("aapka order kal aayega.", "hi-IN").normalized.startswith("आपका ")


def test_words_beside_stacked_punctuation_are_heard():
    script = prepare("Bring one document (a passport works)—then wait by the desk.", "en-US")
    phonemes = " ".join(chunk.phonemes for chunk in script.chunks)
    assert "wˈɜɹks" in phonemes
    assert "ðˈɛn" in phonemes


@pytest.mark.parametrize(
    ("clause", "language"),
    [
        ("the van goes past the market and over the bridge ", "en-US"),
        ("गाड़ी बाज़ार से होकर पुल के ऊपर से जाती है ", "hi-IN"),
    ],
)
def test_a_long_clause_keeps_every_word(clause, language):
    script = prepare(clause * 20 + "goodbye", language)
    assert_speakable(script)
    assert [word.text for chunk in script.chunks for word in chunk.words] == (clause * 20 + "goodbye").split()


@pytest.mark.parametrize(
    "passage",
    [
        "We looked into your request this morning, and a colleague will call you back before the day ends. ",
        "हमने आज सुबह आपका अनुरोध देखा, और हमारी टीम शाम से पहले आपको फ़ोन करेगी। ",
        "Yes. ",
        "A/c XX4821 debited ₹12,47,583.75 on 17/11/2025 at 10:42 AM, ref 738291046572. Call 1800 425 3800. ",
        "खाते XX4821 से ₹47,583.75 17/11/2025 को कटे। OTP 738291 है। ",
    ],
    ids=["prose", "hindi", "tiny", "bank", "hindi bank"],
)
@pytest.mark.parametrize("language", LANGUAGES)
def test_four_thousand_characters_fit(passage, language):
    assert_speakable(prepare(passage * (4000 // len(passage)), language))


@pytest.mark.parametrize(
    "text",
    [
        "₹77,77,77,77,77,777.77",
        "Card 4777 7777 7777 7707",
        "https://secure.example-bank.co.in/accounts/statements/2025/WXQ7W7XW?ref=7f3a9c2e7b7d4e7f8a7b6c5d4e3f2a17"
        "&utm_source=sms&utm_campaign=festive_offer_2025&lang=hi",
        "venkatesh.subramanian_19770707+statements@customer-care.example-bank.co.in",
    ],
    ids=["amount", "card", "url", "e-mail"],
)
@pytest.mark.parametrize("language", LANGUAGES)
def test_long_numbers_and_addresses_are_not_refused(text, language):
    assert_speakable(prepare(text, language))


@pytest.mark.parametrize("word", ["ba" * 2000, "w" + "'s" * 1999], ids=["plain", "possessives"])
def test_an_endless_word_is_refused(word):
    assert refusal(word).message.startswith("text: a single word or number group (")


def test_text_that_says_too_much_is_refused():
    assert refusal("$777,777,777. " * 285).status == 413
