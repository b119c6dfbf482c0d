"""Breaks, forced digits, a caller's dictionary, and the caller's words as timestamps name them."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vartalaap.errors import ApiError
from vartalaap.text.captions import captions
from vartalaap.text.normalise.dictionary import Dictionary, Entry, checked
from vartalaap.text.normalise.speakers.english_numbers import SMALL
from vartalaap.text.script import Reader, prepare

PAGE = (Path(__file__).parents[2] / "docs" / "control.md").read_text("utf-8")


def rows_under(heading):
    (table,) = re.findall(rf"{re.escape(heading)}\n.*\n((?:\|.*\n)+)", PAGE)
    return [[cell.strip("`") for cell in row.strip("| ").split(" | ")] for row in table.splitlines()]


def with_entries(text, *entries, language="en-US", raw=False):
    return Reader(language, raw=raw, dictionary=Dictionary(map(checked, entries))).read(text)


def digits(content):
    return f'<say-as interpret-as="digits">{content}</say-as>'


@pytest.mark.parametrize(("language", "text", "spoken"), rows_under("| Voice | Written | Spoken |"))
def test_documented_digits(language, text, spoken):
    assert prepare(text, language).normalized == spoken


@pytest.mark.parametrize(
    ("word", "say", "text", "spoken"), rows_under("| `word` | `say` | Written | Spoken |")
)
def test_documented_entries(word, say, text, spoken):
    assert with_entries(text, Entry(word, say)).normalized == spoken


@pytest.mark.parametrize(
    ("tag", "seconds"),
    [
        ('<break time="500ms"/>', 0.5),
        ("<BREAK time='1.5s' />", 1.5),
        ("<break time=“5 s”></break>", 5),
        ('<break time=\\".2s\\"/>', 0.2),
        ('<break strength="x-strong"/>', 1),
        ("<break/><break>", 1),
    ],
)
def test_a_break_is_silence_before_between_or_after_the_words(tag, seconds):
    script = prepare(f"{tag}Pay 12{tag}500 now. Bye{tag}", "en-US")
    assert [chunk.text for chunk in script.chunks] == ["Pay twelve,", "five hundred now.", "Bye"]
    assert script.silences_s == [seconds, seconds, 0, seconds]


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("Your OTP is <break/> 4829", "Your OTP is", "four eight two nine"),
        ("OTP is 482 <break/> 913", "OTP is four eight two,", "nine one three"),
        (
            "Call +91 98765<break/>43210",
            "Call plus nine one, nine eight seven six five,",
            "four three two one zero",
        ),
        ("Pay ₹5 <break/> lakh now", "Pay five lakh rupees", "now"),
        ("Press 1 <break/> May I help?", "Press one", "May I help?"),
    ],
)
def test_a_break_changes_no_code_or_amount(text, before, after):
    script = prepare(text, "en-IN")
    assert [chunk.text for chunk in script.chunks] == [before, after] and script.silences_s == [0, 0.5, 0]


def test_packing_many_sentences_keeps_the_breaks():
    script = prepare("Go on. " * 100 + "Wait <break/> here. " + "Go on. " * 100, "en-US")
    assert len(script.chunks) <= 64
    assert script.chunks[script.silences_s.index(0.5)].text.startswith("here.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('Hi <break time="5001ms"/>', "the <break> at character 4 needs a time from 0 to 5 s"),
        ('Hi <break time="500"/>', "needs a time"),
        ('Hi <break time="-1s"/>', "needs a time"),
        ('Hi <break strength="huge"/>', "needs a time"),
        ('Hi <break time="1s" there', "the <break at character 4 has no >"),
        ("Hi" + '<break time="5s"/>' * 13, "add up to more than 60 s"),
        ("<break/>", "nothing to say"),
        ("a <break/>" * 65, "splits into 65 chunks"),
        ('<say-as interpret-as="digits">12 and ₹500', "needs its </say-as> within 200 characters"),
        (digits("1 " * 101), "within 200 characters"),
        (digits(digits(1)), "needs its </say-as>"),
    ],
)
def test_a_wrong_tag_is_refused(text, message):
    with pytest.raises(ApiError, match=message):
        prepare(text, "en-US")


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.sampled_from(["", "₹", "Rs. ", "on 5 March ", "+91 ", "No. ", "AB", "between 5 and "]),
    st.from_regex(r"[0-9]{1,12}([ ,/-][0-9]{1,4})?", fullmatch=True),
    st.sampled_from(["", " rupees", " lakh", " pm", "th", "%", " March"]),
)
def test_forced_digits_are_said_one_by_one_whatever_stands_beside_them(before, number, after):
    words = Reader("en-IN").words(before + digits(number) + after)
    inside = [word.text for word in words if len(before) < word.start < len(before + digits(number))]
    assert [word for word in inside if word != "slash"] == [
        SMALL[int(digit)] for digit in re.sub(r"\D", "", number)
    ]


@pytest.mark.parametrize("language", ["en-US", "hi-IN"])
@pytest.mark.parametrize("raw", [False, True])
def test_phonemes_reach_the_model_as_given(language, raw):
    entry = Entry("Zorvane", phonemes="/zɔɹ.'vAn/")
    script = with_entries("(ZORVANE), Zorvane's!", entry, language=language, raw=raw)
    assert script.chunks[0].phonemes == "(zɔɹˈvAn), zɔɹˈvAnz!"


def test_a_respelling_is_not_rewritten_again():
    script = with_entries("aapka Zorvane aa gaya hai", Entry("Zorvane", "door Dr main"), language="hi-IN")
    assert script.normalized == "आपका door Dr main आ गया है"


def test_the_longest_entry_wins_in_either_script():
    entries = Entry("ज़ोर", "जोर"), Entry("ज़ोर Pay", "zor pe")
    assert with_entries("\u095bोर  pay और ज़ोर, ज़ोरदार", *entries).normalized == "zor pe और जोर, ज़ोरदार"


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (Entry("500", "five"), "word: must start"),
        (Entry("", "five"), "word: must start"),
        (Entry("a" * 65, "a"), "word: longer than 64"),
        (Entry("বাংলা", "a"), "word: cannot speak Bengali"),
        (Entry("a"), "either say or phonemes"),
        (Entry("a", "b", "c"), "either say or phonemes"),
        (Entry("a", "B2B"), "say: must be words"),
        (Entry("a", "b" * 101), "say: longer than 100"),
        (Entry("a", phonemes="z3"), "no symbol '3'"),
        (Entry("a", phonemes="ˈ"), "no sound"),
    ],
)
def test_a_wrong_entry_is_refused(entry, message):
    with pytest.raises(ApiError, match=message):
        checked(entry)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Pay ₹499 by 5 March 2025, (Dr. Rao) said.", "Pay|₹499|by|5 March 2025,|(Dr.|Rao)|said."),
        ("Do **e-KYC** now 🙂 <break/>“ok”?", "Do|**e-KYC**|now|“ok”?"),
        (f"OTP {digits(12)} aapka hai।Bye", "OTP|12|aapka|hai।|Bye"),
    ],
)
def test_captions_are_the_callers_words(text, words):
    found = [caption for chunk in captions(prepare(text, "hi-IN")) for caption in chunk]
    assert "|".join(text[caption.start : caption.end] for caption in found) == words


def test_a_number_that_runs_over_two_chunks_has_one_caption():
    script = prepare("Code " + "7" * 150 + " ok", "en-US")
    assert len(script.chunks) > 1 and sum(map(len, captions(script))) == 3
