"""Single Indian words and names in Latin letters."""

import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.data.score import fold
from vartalaap.text.romanised import looks_indian, spell_in_devanagari

SYLLABLES = re.compile("(?:[अ-औ][ँंः]?|[क-ह]़?(?:्|[ा-ौ]?[ँंः]?))+")


@pytest.mark.parametrize(
    ("word", "spellings"),
    [
        ("नहीं", "nahi nahin nahiin naheen nhi"),
        ("जाएगा", "jayega jaayega jaega jaaega"),
        ("बताइए", "bataiye bataaiye batayiye bataie"),
        ("पहले", "pehle pahle"),
        ("महँगा", "mehnga mehenga mahanga"),
        ("तैयार", "taiyar taiyaar tayyar"),
        ("हमारा", "hamara humara hamaara"),
        ("इंतज़ार", "intzar intazaar intezaar"),
        ("दबाएँ", "dabayein dabaen dabaayen"),
        ("भिजवाएँगे", "bhijwayenge bhijvaenge"),
        ("कर दिया", "kardiya krdiya"),
        ("लक्ष्मी", "Lakshmi Laxmi LAKSHMI Lakshmī"),
        ("अनीता", "Anita Anitha"),
        ("श्रीनिवास", "Srinivas Shrinivas"),
        ("गुरप्रीत", "Gurpreet"),
        ("कोरमंगला", "Koramangala"),
    ],
)
def test_the_spellings_of_a_word_all_find_it(word, spellings):
    assert {fold(spell_in_devanagari(spelling)) for spelling in spellings.split()} == {fold(word)}


@pytest.mark.parametrize(
    "pairs",
    [
        {"safal": "सफ़ल", "asafal": "असफ़ल"},
        {"karna": "करना", "karana": "कराना"},
        {"kam": "कम", "kaam": "काम"},
        {"jitne": "जितने", "jeetne": "जीतने"},
        {"raj": "राज", "raaz": "राज़"},
        {"divya": "दिव्य", "Divya": "दिव्या"},
    ],
)
def test_a_letter_that_changes_the_meaning_is_heeded(pairs):
    assert {spelling: spell_in_devanagari(spelling) for spelling in pairs} == pairs


def test_indian_names_are_told_from_english_words_and_other_names():
    indian = "Rajesh Lakshmi Koramangala Thiruvananthapuram Marathahalli Singh Mumbai Raghunathan bhugtan"
    other = "the main see banana payment autopay paracetamol Smith Kowalski Giovanni Microsoft it's 42 नाम"
    assert [word for word in indian.split() if not looks_indian(word)] == []
    assert [word for word in other.split() if looks_indian(word)] == []


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.from_regex("[A-Za-z]{1,100}", fullmatch=True))
def test_any_letters_give_well_formed_devanagari(word):
    assert SYLLABLES.fullmatch(spell_in_devanagari(word))


def test_threads_that_start_together_build_one_index():
    program = """
from concurrent.futures import ThreadPoolExecutor
from vartalaap.text.romanised import _reader
with ThreadPoolExecutor(4) as pool:
    print(len(set(pool.map(lambda _: _reader(), range(4)))))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1\n"
