"""However a text is cut into pieces, the same words are spoken, and the first of them early."""

import asyncio
import json
import re
import uuid
from itertools import chain, pairwise
from pathlib import Path

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from vartalaap.draft import Draft
from vartalaap.errors import ApiError
from vartalaap.text.live import LiveText
from vartalaap.text.normalise.dictionary import Dictionary, Entry
from vartalaap.text.normalise.recognisers import ABBREVIATED, units
from vartalaap.text.script import Reader

DATA = Path(__file__).parents[1] / "data"
CASES = [
    json.loads(line)
    for path in (DATA / "dev.jsonl", *sorted(DATA.glob("roman*.jsonl")))
    for line in path.read_text("utf-8").splitlines()
]
LANGUAGES = {"saanvi": "hi-IN", "ananya": "en-IN", "kiara": "en-US"}
DICTIONARY = Dictionary([Entry("Yahoo! Mail", "yahoo post"), Entry("Dr. Reddy's", phonemes="ɹˈɛdiz")])
HINGLISH, ENGLISH = Reader("hi-IN", dictionary=DICTIONARY), Reader("en-IN", dictionary=DICTIONARY)
FLUSH, END = object(), object()


def passages(reader, messages):
    """What is spoken, if each message is read before the next comes."""

    # A key of its own, so that its reading is never rationed.
    key_id = uuid.uuid4().hex

    async def send():
        draft, live, scripts = Draft(idle_seconds=0), LiveText(reader), []
        for message in messages:
            draft.flush() if message is FLUSH else draft.end() if message is END else draft.append(message)
            while script := await draft.next_passage(live, key_id):
                scripts.append(script)
        return scripts

    return asyncio.run(send())


def spoken(reader, *messages):
    return [script.normalized for script in passages(reader, messages) if script.chunks]


def cut(text, places):
    return [text[start:end] for start, end in pairwise([0, *sorted(places), None])]


def delivery(scripts):
    """Each word with its place in the text, and the silence before it."""
    words, silence = [], 0
    for script in scripts:
        for chunk, silence_s in zip(script.chunks, script.silences_s, strict=False):
            silence += silence_s
            words += [(word.text, word.spelled, word.start, word.end, silence) for word in chunk.words]
        silence += script.silences_s[-1]
    return words, silence


@pytest.mark.parametrize("together", [1, 3])
def test_the_evaluation_sets_are_read_the_same_a_word_at_a_time(together):
    for at in range(0, len(CASES), together):
        reader = Reader(LANGUAGES[CASES[at]["voice"]], CASES[at].get("digits", "hi"))
        text = " ".join(case["text"] for case in CASES[at : at + together])
        live = passages(reader, [*re.split("(?= )", text), END])
        assert delivery(live) == delivery([reader.read(text)]), text


SHORT_FORMS = sorted({*ABBREVIATED, *units.UNITS, *units.CURRENCY_SIGNS, "5 Jan", "Mon", "St", "R", "ए", "p"})
AWKWARD = [
    *("**", "*", "\n", "\n1.", "|", "🙂", '"', "(", "…", "-", "2026", "4829", "1", "IT", "IS", "to Fri"),
    *("[a. b](http://x.in)", '<a title="b. c">', "Yahoo! Mail", "Dr. Reddy's", "is your OTP", "main to"),
    *('<break time="1s"/>', '<say-as interpret-as="digits">12. 34, 5</say-as>'),
]
phrases = st.builds(
    lambda case, start, length: " ".join(case["text"].split()[start:][:length]),
    st.sampled_from(CASES),
    st.integers(0, 5),
    st.integers(1, 9),
)
parts = st.tuples(
    phrases | st.sampled_from(AWKWARD) | st.sampled_from(SHORT_FORMS),
    st.sampled_from([" ", " ", ". ", ". ", ", ", "! ", "।", "\n"]),
)
texts = st.lists(parts.map("".join), min_size=2, max_size=8).map("".join)


@settings(derandomize=True, deadline=None, max_examples=250)
@given(texts, st.sets(st.integers(0, 200)), st.sampled_from([HINGLISH, ENGLISH, Reader("en-US")]))
def test_any_cutting_gives_the_whole_texts_words_in_the_same_passages(text, cuts, reader):
    try:
        whole = reader.read(text.strip())
    except ApiError:
        reject()
    live = passages(reader, [*cut(text, cuts), END])
    assert delivery(live) == delivery([whole])
    assert live == passages(reader, [text, END])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(texts, st.sets(st.integers(0, 120), min_size=1))
def test_a_flush_anywhere_repeats_no_word_and_loses_no_break(text, cuts):
    try:
        whole = ENGLISH.read(text.strip())
    except ApiError:
        reject()
    live = passages(ENGLISH, [*chain.from_iterable((piece, FLUSH) for piece in cut(text, cuts)), END])
    words, silence = delivery(live)
    starts = [start for _, _, start, *_ in words]
    assert starts == sorted(starts) and silence == sum(whole.silences_s)


@pytest.mark.parametrize(
    ("reader", "text", "first"),
    [
        (ENGLISH, "Hello there. ", "Hello there."),
        (ENGLISH, "Sure! ", "Sure!"),
        (ENGLISH, "Your OTP is 4829. ", "Your O"),
        (ENGLISH, "Thanks for calling, ", "Thanks for calling,"),
        (ENGLISH, "Come at 5 p.m. Then ", "Come at five"),
        (ENGLISH, "**Good news.** ", "Good news."),
        (HINGLISH, "आपका order आ गया है।", "आपका order आ गया है।"),
        (HINGLISH, "aapka order aa gaya hai, ", "आपका order आ गया है,"),
        (Reader("en-US", raw=True), "Hello there. ", "Hello there."),
    ],
)
def test_speech_starts_with_the_character_that_makes_it_safe(reader, text, first):
    assert spoken(reader, text[:-1]) == []
    (passage,) = spoken(reader, *text)
    assert passage.startswith(first)


@pytest.mark.parametrize(
    "text",
    [
        "Please pay ₹1,25,000.",
        "Please see Dr. ",
        "Please see Mr. I. ",
        "The fine is Re. ",
        "It is due on 5 Jan. ",
        "It measures 200 sq. ",
        "Please note down 4829, ",
        "Try the new Yahoo! ",
        'Say <say-as interpret-as="digits">12. 34. ',
    ],
)
def test_speech_waits_while_the_words_could_change(text):
    assert spoken(ENGLISH, *text) == []


def test_context_reaches_across_passages_and_flushes():
    assert spoken(ENGLISH, "Here is your OTP. ", "4829", END)[1] == "four eight two nine"
    assert spoken(ENGLISH, "Your OTP is", FLUSH, " 4829", END)[1] == "four eight two nine"
    assert spoken(ENGLISH, "Your bill is", FLUSH, " 4829", END)[1].startswith("four thousand")


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [("₹1,", " 299", "two hundred ninety nine"), ("Rs. 5,", " 500 only", "five hundred only")],
)
def test_a_flush_inside_an_amount_loses_no_digits(before, after, said):
    assert spoken(ENGLISH, before, FLUSH, after, END)[1] == said


def test_flush_speaks_all_but_an_open_tag():
    messages = "Hold <break ti", FLUSH, 'me="1s"/>', FLUSH, "on"
    assert spoken(ENGLISH, *messages) == ["Hold"]
    assert [script.silences_s for script in passages(ENGLISH, [*messages, END])] == [[0, 0], [1, 0]]


@pytest.mark.parametrize("unit", ["the van goes over the bridge ", "kal tak aa jayega, to ", "OTP 4829 is "])
def test_an_endless_sentence_is_spoken_as_it_grows_for_linear_work(unit):
    class Counting(Reader):
        characters = 0

        def words(self, text, start=0):
            Counting.characters += len(text) - start
            return super().words(text, start)

    text = (unit * 400)[:4000].strip()
    live = passages(Counting("hi-IN"), [*text, END])
    assert len(live) >= 9 and delivery(live) == delivery([HINGLISH.read(text)])
    assert Counting.characters < 25 * len(text)


def test_a_text_that_never_becomes_safe_is_not_read_again_at_every_word(monkeypatch):
    tries = []
    monkeypatch.setattr(LiveText, "_try", lambda _, text: tries.append(text))
    assert spoken(ENGLISH, *("a. " * 1333)) == []
    assert len(tries) < 50


def test_the_limit_is_on_the_sum_after_trimming():
    assert len(spoken(ENGLISH, " " * 5000, "-" * 3997, " hi", " " * 5000, END)) == 1
    with pytest.raises(ApiError, match="longer than 4000"):
        spoken(ENGLISH, "hi", " " * 5000, "a")


def test_an_emoji_may_be_cut_in_half():
    assert spoken(ENGLISH, "Hi \ud83d", "\ude42 there", END) == ["Hi there"]
    with pytest.raises(ApiError, match="lone surrogate"):
        spoken(ENGLISH, "Hi \ud83d", "there")
