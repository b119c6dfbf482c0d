"""How words are said. The examples in docs/pronunciation.md run here too."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vartalaap.text.pronounce import Pronouncer
from vartalaap.text.pronounce.espeak import Espeak
from vartalaap.text.vocabulary import SYMBOLS, phoneme_ids
from vartalaap.text.words import Word

LANGUAGES = ["hi-IN", "en-US", "en-IN"]
MANUAL = (Path(__file__).parents[2] / "docs" / "pronunciation.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"\| (hi-IN|en-US|en-IN) \| `(.+?)` \| `(.+?)` \|", MANUAL)


@pytest.fixture(scope="module")
def say():
    pronouncer = Pronouncer()

    def phonemes(text, language, spelled=False):
        words = [
            Word(word, 0, 0, after=mark, spelled=spelled) for word, mark in re.findall(r"([^ ,]+)(,?)", text)
        ]
        return " ".join(pronouncer.pronounce(words, language))

    return phonemes


def test_the_manual_is_right(say):
    assert len(EXAMPLES) > 15
    assert [(language, text, say(text, language)) for language, text, _ in EXAMPLES] == EXAMPLES


@pytest.mark.parametrize(
    ("text", "sounds"),
    [
        ("we will record this call", "ɹəkˈɔɹd"),
        ("your record is clean", "ɹˈɛkəɹd"),
        ("where do you live", "lˈɪv"),
        ("join the live chat", "lˈIv"),
        ("she lives in town", "lˈɪvz"),
        ("it saved their lives", "lˈIvz"),
        ("please read the terms", "ɹˈid"),
        ("I have already read it", "ɹˈɛd"),
        ("shops close at five", "klˈOz"),
        ("Close the door", "klˈOz"),
        ("the van is close", "klˈOs"),
        ("a close call", "klˈOs"),
        ("use this code", "jˈuz"),
        ("for personal use", "jˈus"),
        ("terms of use", "jˈus"),
        ("we used to call", "jˈust"),
        ("you are used to it", "jˈust"),
        ("the code is used to log in", "jˈuzd"),
        ("an invalid code", "ɪnvˈælɪd"),
        ("wait a minute", "mˈɪnət"),
        ("changes affect users", "əfˈɛkt"),
        ("send your resume", "ɹˈɛzəmˌA"),
        ("service will resume", "ɹəzˈum"),
        ("account close कर दिया", "klˈOz"),
        ("yes you can, thanks", "kˈæn"),
    ],
)
def test_heteronyms_follow_their_neighbours(say, text, sounds):
    assert sounds in say(text, "en-US").split()


@pytest.mark.parametrize(
    ("word", "sounds"),
    [
        ("payments", "pˈAmᵊnts"),
        ("rupees", "ɹupˈiz"),
        ("rated", "ɹˈATᵻd"),
        ("should've", "ʃˌʊdəv"),
        ("URGENT", "ˈɜɹʤənt"),
        ("café", "kæfˈA"),
        ("MakeMyTrip", "mˌAk mˌI tɹˈɪp"),
        ("button", "bˈʌtn"),
        ("otp", "ˈO tˈi pˈi"),
        ("oksbi", "ˌOkˈA ˈɛs bˈi ˈI"),
        ("Evan", "ˈɛvən"),
    ],
)
def test_american_words(say, word, sounds):
    assert say(word, "en-US") == sounds


@pytest.mark.parametrize(
    ("word", "sounds"),
    [
        ("तिरपन", "tˈɪɾpˌən"),
        ("उनसठ", "ˈʊnsˌəʈʰ"),
        ("इकहत्तर", "ˌɪkhˈʌtːəɾ"),
        ("दशमलव", "dˈʌʃmˌələʋ"),
        ("जनवरी", "ɟˈʌnʋəɾi"),
        ("फ़रवरी", "fˈʌɾʋəɾi"),
        ("\u095eरवरी", "fˈʌɾʋəɾi"),
        ("लाख", "lˈaːkʰ"),
        ("फिर", "pʰˈɪɾ"),
        ("हिंदी", "hˈɪndi"),
        ("बुकिंग", "bʊkˈɪŋɡ"),
        ("मुंबई", "mˈʊmbəˌi"),
        ("पवई", "pˈʌʋəi"),
        ("जीऽऽ", "ɟˈi"),
        ("कई", "kˈʌi"),
        ("धीरे-धीरे", "dʰˈiːɾeː dʰˈiːɾeː"),
    ],
)
def test_hindi_words(say, word, sounds):
    assert say(word, "hi-IN") == sounds


def test_an_english_word_is_a_name_only_with_its_capital(say):
    assert say("Ram", "en-IN") == say("राम", "en-IN") != say("ram", "en-IN")


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_two_letters_sound_alike(say, language):
    assert len(set(say("ABCDEFGHIJKLMNOPQRSTUVWXYZ", language, spelled=True).split())) == 26


def test_a_spelled_word_is_never_read_as_a_word(say):
    assert say("A IN US EMIs SBI's", "en-US", spelled=True) == ("ˈA ˈI ˈɛn jˈu ˈɛs ˈi ˈɛm ˈIz ˈɛs bˈi ˈIz")


def test_a_long_word_is_said_to_its_end(say):
    assert say("कि" * 300, "hi-IN").count("k") == 300


LATIN = st.from_regex(r"[A-Za-zÀ-ÖØ-öø-ž]{1,12}(['-][a-z]{1,3})?", fullmatch=True)
DEVANAGARI = st.from_regex(r"[अ-ह][ँ-ह़ा-्]{0,12}", fullmatch=True)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(LATIN | DEVANAGARI, st.sampled_from(LANGUAGES), st.booleans())
def test_every_word_is_heard_in_symbols_that_the_model_knows(say, word, language, spelled):
    sounds = say(word, language, spelled)
    assert sounds.strip()
    assert set(sounds) <= SYMBOLS - set("()")


def test_espeak_leaves_out_its_language_markers():
    assert Espeak("hi").transcribe("water") == "wˈɔːtə"


def test_threads_do_not_mix_their_words(say):
    requests = [("नीली गाड़ी बाहर खड़ी है " * 5, "hi-IN"), ("Zorvane shipped the kettle " * 5, "en-US")] * 200
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda request: say(*request), requests))
    assert together == [say(*request) for request in requests[:2]] * 200


def test_ids_are_those_of_the_models_tokenizer():
    assert len(SYMBOLS) == 114
    assert phoneme_ids("; \u0303AaɑɡˈːᵻT") == [1, 16, 17, 24, 43, 69, 92, 156, 158, 177, 36]


@pytest.mark.parametrize("symbol", "g-'।_$")
def test_an_unknown_symbol_is_an_error(symbol):
    with pytest.raises(ValueError, match="vocabulary"):
        phoneme_ids(f"a{symbol}")
