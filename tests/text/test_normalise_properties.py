"""What must hold for any input: values survive, nothing unspoken is left, and a second pass is idle."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vartalaap.errors import ApiError
from vartalaap.text.normalise import normalise, split_words
from vartalaap.text.normalise.patterns import listed
from vartalaap.text.normalise.speakers import english_numbers, hindi_numbers
from vartalaap.text.words import written

READINGS = [("hi-IN", "hi"), ("hi-IN", "mixed"), ("hi-IN", "en"), ("en-IN", "hi"), ("en-US", "hi")]
readings = st.sampled_from(READINGS)
seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)

SMALL = (
    {word: value for value, word in enumerate(hindi_numbers.BELOW_HUNDRED)}
    | {word: value for value, word in enumerate(english_numbers.SMALL)}
    | {word: 20 + 10 * at for at, word in enumerate(english_numbers.TENS)}
)
POWERS = {"hundred": 2, "thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12}
POWERS |= {"सौ": 2, "हज़ार": 3, "लाख": 5, "करोड़": 7, "अरब": 9, "खरब": 11}
LETTERS = "[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ\u0900-\u0963\u0972-\u097f]+"

PIECES = listed("""
    0 1 2 5 07 12 31 45 100 482 1800 2026 4829 560034 9876543210 1,25,000 3.5 ४२ ½ ² ₹ $ Rs. % lakh Cr k kg km
    OTP PIN account call number No. Dr. St. Mr etc. a.m. PM Jan May Mon st th A I XX x is the and to of
    II O ve Min. est. Pvt Sat noon between L m press
    है को बजे से वीं नमस्ते ज़रा café com www https://
    . . , , : - - / / + * ** # @ & ( ) [ ] " ' _ | । ! ? … — = < > ° 🙂
""")
bot_text = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " ", "\n"])), max_size=12
).map(lambda pairs: "".join(piece + gap for piece, gap in pairs))


def said(text, reading):
    return [word.text for word in normalise(text, *reading)]


def value_of(words):
    """The largest scale multiplies what is before it, and the rest is added."""
    scales = [POWERS.get(word, 0) for word in words]
    if not any(scales):
        return sum(SMALL[word] for word in words)
    at = len(scales) - 1 - scales[::-1].index(max(scales))
    return value_of(words[:at]) * 10 ** scales[at] + value_of(words[at + 1 :])


def digits_of(words):
    digits, times = "", 1
    for word in words:
        if word in ("double", "triple"):
            times = 2 if word == "double" else 3
        else:
            digits, times = digits + str(SMALL[word]) * times, 1
    return digits


def indian_commas(value):
    return re.sub(r"(?<=\d)(?=(\d\d)*\d{3}$)", ",", str(value))


@seeded
@given(st.integers(0, 10**15 - 1), st.sampled_from([indian_commas, "{:,}".format]), readings)
def test_a_count_parses_back(value, write, reading):
    assert value_of(said(f"{write(value)} items", reading)[:-1]) == value


@seeded
@given(st.integers(2, 10**12), st.integers(2, 99), st.sampled_from(["₹", "Rs. ", "INR ", "Rs"]), readings)
def test_money_parses_back(rupees, paise, sign, reading):
    words = [word for word in said(f"{sign}{indian_commas(rupees)}.{paise:02}", reading) if word != "and"]
    at = words.index("rupees" if "rupees" in words else "रुपये")
    assert (value_of(words[:at]), value_of(words[at + 1 : -1])) == (rupees, paise)
    assert words[-1] in ("paise", "पैसे")


@seeded
@given(st.integers(0, 10**6), st.text("0123456789", min_size=1, max_size=6), readings)
def test_a_decimal_parses_back(whole, decimals, reading):
    words = said(f"{whole}.{decimals}", reading)
    at = words.index("point" if "point" in words else "दशमलव")
    assert (value_of(words[:at]), digits_of(words[at + 1 :])) == (whole, decimals)


@seeded
@given(
    st.text("0123456789", min_size=4, max_size=18) | st.text("07", min_size=4, max_size=18),
    st.sampled_from(["Your OTP is {}.", "आपका OTP {} है।", "{} is your PIN", "khata number {} hai", "OTP:{}"]),
    readings,
)
def test_a_code_is_said_digit_by_digit(code, sentence, reading):
    start = sentence.index("{")
    words = [word.text for word in normalise(sentence.format(code), *reading) if word.start == start]
    assert digits_of(words) == code


@settings(seeded, max_examples=1500)
@given(bot_text | st.text(max_size=30), readings)
def test_only_words_are_left_and_their_spans_are_in_order(text, reading):
    try:
        words = normalise(text, *reading)
    except ApiError as error:
        assert error.message.startswith("text: cannot speak")
        return
    for word in words:
        assert re.fullmatch(f"{LETTERS}(['-]{LETTERS})*", word.text)
        assert set(word.before) <= set("(“") and set(word.after) <= set(",;:.!?।—…)”")
        assert 0 <= word.start < word.end <= len(text)
    assert [word.start for word in words] == sorted(word.start for word in words)


@settings(seeded, max_examples=1000)
@given(bot_text, readings)
def test_no_digit_and_no_plain_word_is_dropped(text, reading):
    spans = [range(word.start, word.end) for word in normalise(text, *reading)]
    hidden = [found.span() for found in re.finditer(r"\]\(.*?\)", text)]  # link targets
    for found in re.finditer(r"\d|नमस्ते|café|account", text):
        assert any(found.start() in span for span in spans) or any(a <= found.start() < b for a, b in hidden)


@settings(seeded, max_examples=1000)
@given(bot_text, readings)
def test_normalising_twice_changes_nothing(text, reading):
    once = written(normalise(text, *reading))
    assert written(normalise(once, *reading)) == once
    assert written(split_words(once)) == once


@pytest.mark.parametrize(
    "piece", ["1", ".", "-", "1 ", "a.", "*a", "[a](", "X", "₹1,", "1/", "<a ", "\n", "½"]
)
def test_the_longest_text_of_one_piece_is_read(piece):
    text = (piece * 4000)[:4000]
    assert bool(normalise(text, "en-IN", "hi")) == any(character.isalnum() for character in piece)
