"""Where a text is cut. Each `x` of these words stands for one phoneme, so sizes can be read off the text."""

import re
from itertools import accumulate, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vartalaap.errors import ApiError
from vartalaap.text.chunker import MAX_CHUNKS, MAX_TOKENS, chunk
from vartalaap.text.vocabulary import MAX_PHONEMES
from vartalaap.text.words import Word


def words_of(text):
    """A leading `+` joins a word to the one before."""
    return [
        Word(found[3], *found.span(), before=found[2], after=found[4], joined=bool(found[1]))
        for found in re.finditer(r"(\+?)([(“]*)([a-z]+)(\S*)", text)
    ]


def chunks_of(text):
    words = words_of(text)
    return chunk(words, [word.text for word in words])


def texts_of(text):
    return [piece.text for piece in chunks_of(text)]


def clause(size):
    """Words that come to `size` phonemes with the mark that closes them."""
    return " ".join(["xxxx"] * (size // 5))


def test_each_sentence_is_a_chunk():
    assert texts_of("hold on. nearly done! “ready?” go। now") == [
        "hold on.",
        "nearly done!",
        "“ready?”",
        "go।",
        "now",
    ]


def test_the_pause_follows_the_closing_mark():
    chunks = chunks_of(f"{clause(30)}, {clause(600)}. done.")
    assert [piece.pause_s for piece in chunks] == [0.18, 0.06, 0.35, 0.2]


def test_the_model_gets_a_full_stop_for_a_danda_and_each_mark_once():
    assert [piece.phonemes for piece in chunks_of("so। “what" + "?!" * 400 + "”")] == ["so.", "“what?!”"]


@pytest.mark.parametrize(
    ("phrases", "opening"),
    [
        ([20, 30], 51),  # short enough as it is
        ([20, 30, 40], 20),
        ([5, 20, 60], 26),  # one word alone is a poor opening,
        ([5, 200, 60], 5),  # but better than a long wait
        ([80, 5], 86),  # nor is one word left over
    ],
)
def test_a_long_first_sentence_breaks_at_its_first_good_comma(phrases, opening):
    first = chunks_of(", ".join(map(clause, phrases)) + ".")[0]
    assert len(first.phonemes) == opening


def test_later_sentences_keep_their_commas():
    sentence = f"{clause(100)}, {clause(100)}."
    assert texts_of(f"hello. {sentence}") == ["hello.", sentence]


def test_the_opening_does_not_break_a_group():
    assert len(chunks_of(f"{clause(30)} nine +eight, +seven +six {clause(40)}.")) == 1


def test_a_sentence_over_the_limit_is_cut_evenly_at_commas():
    chunks = chunks_of("hi. " + ", ".join([clause(50)] * 10) + ".")
    assert [len(piece.phonemes) for piece in chunks] == [3, 254, 254]


def test_a_clause_over_the_limit_stays_whole():
    [whole] = chunks_of(clause(510) + ".")
    assert len(whole.phonemes) == MAX_PHONEMES
    assert whole.tokens > MAX_TOKENS


def test_a_clause_too_long_for_the_model_is_cut_evenly_between_words():
    sizes = [len(piece.phonemes) for piece in chunks_of(clause(1500))]
    assert sizes == [374] * 4


def test_a_group_is_kept_whole_if_there_is_another_place_to_cut():
    group = "one " + "+nine +nine, " * 25 + "+last"
    assert any(group.replace("+", "") in text for text in texts_of(f"{clause(150)} {group} {clause(150)}"))


def test_a_group_too_long_for_the_model_is_cut_at_its_commas():
    texts = texts_of("one " + "+nine +nine +nine, " * 40 + "+last.")
    assert [text[-1] for text in texts] == [",", "."]


def test_a_long_address_is_cut_before_a_separator():
    texts = texts_of("site " + "+slash +some +page " * 40)
    assert [text.split()[0] for text in texts] == ["site", "slash"]


@pytest.mark.parametrize("text", ["x" * 500, "xxxx " + "+xxxx " * 99])
def test_a_word_or_group_over_the_limit_is_refused(text):
    with pytest.raises(ApiError) as refusal:
        chunks_of(f"hello. {text}")
    assert refusal.value.status == 400
    assert refusal.value.message.startswith(
        "text: a single word or number group (63 tokens) exceeds the chunk limit of 50 tokens: xxxx"
    )
    assert len(refusal.value.message) < 150


def test_sentences_are_packed_only_as_far_as_needed():
    assert len(chunks_of("yes. " * 64)) == 64
    assert max(len(piece.words) for piece in chunks_of("yes. " * 65)) == 2


def test_packed_chunks_start_small_and_grow():
    sizes = [len(piece.phonemes) + 1 for piece in chunks_of("yes. " * 4000)]
    assert sizes[0] == len("yes. ")
    assert all(size <= 4 * before + 1 for size, before in zip(sizes[1:], accumulate(sizes), strict=False))


def test_sentences_that_do_not_pair_up_are_packed_by_clause():
    chunks = chunks_of(f"{clause(110)}, {clause(110)}. " * 80)
    assert len(chunks) <= MAX_CHUNKS
    assert all(piece.words[-1].after for piece in chunks)


def test_too_much_speech_is_refused():
    with pytest.raises(ApiError) as refusal:
        chunks_of(f"{clause(400)}. " * 70)
    assert (refusal.value.status, refusal.value.message) == (413, "text splits into 70 chunks; max 64")


RUNS = st.tuples(
    st.sampled_from(["", "", "“", "+"]),
    st.integers(1, 12),
    st.sampled_from(["", "", ",", ".", "?”", "—"]),
    st.integers(1, 25),
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(RUNS, min_size=1, max_size=30))
def test_chunks_hold_every_word_and_fit_the_model(runs):
    words = words_of(
        " ".join("xx " + f"{lead}{'x' * size}{mark} " * count for lead, size, mark, count in runs)
    )
    chunks = chunk(words, [word.text for word in words])
    assert [word for piece in chunks for word in piece.words] == words
    assert len(chunks) <= MAX_CHUNKS
    for piece in chunks:
        assert len(piece.phonemes) <= MAX_PHONEMES
        assert [piece.phonemes[slice(*span)] for span in piece.word_ranges] == [w.text for w in piece.words]
    assert all(one.words[-1].after for one, other in pairwise(chunks) if other.words[0].joined)


def test_the_pause_after_a_short_opening_covers_a_very_long_chunk():
    assert [piece.pause_s for piece in chunks_of(f"hi. {clause(100)}.")] == [0.35, 0.2]
    first, second, _ = chunks_of(f"hi. {clause(500)}. {clause(500)}.")
    assert first.pause_s > 1 and second.pause_s == 0.35
