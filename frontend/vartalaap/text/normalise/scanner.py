"""Walks through cleaned text, offering each stretch that is not a plain word to the recognisers."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from msgspec.structs import replace

from vartalaap.errors import ApiError
from vartalaap.text.normalise.capitals import is_acronym, is_spelled
from vartalaap.text.normalise.dictionary import Dictionary
from vartalaap.text.normalise.patterns import FRACTIONS, WORD
from vartalaap.text.normalise.recognisers import ABBREVIATED, rules_starting_with
from vartalaap.text.normalise.recognisers.abbreviations import DOTTED_TITLE
from vartalaap.text.normalise.speakers import Speaker
from vartalaap.text.normalise.tags import Tags
from vartalaap.text.normalise.tracked import Tracked
from vartalaap.text.normalise.transcript import Transcript, words_of
from vartalaap.text.normalise.wishes import Wishes, digit_by_digit
from vartalaap.text.words import Word, written

_TOKEN = re.compile(rf"(?P<word>{WORD})(?P<alone>(?=,? [^\d₹$-]|[!?।]))?|\n[\n ]*|([-.*•])\3*|[^ ]")
# The pieces of e-KYC, OTP-based and eKYC.
_PIECE = re.compile(r"[a-z](?=[A-Z]{3})|[^-]+")
_LONGEST_SHORT_FORM = 9
_MOST_LOOKS = 3
_NEEDS_READING = re.compile(rf"[\d{FRACTIONS}₹$€£¥¢%&@+=°×÷±≈≤≥§<^]")


def read_aloud(source: Tracked, at: int, say: Speaker, wishes: Wishes) -> list[Word]:
    """The words from `at` onwards. What stands before is only looked back at."""
    text, transcript = source.text, Transcript(source)
    while token := _TOKEN.search(text, at):
        start = token.start()
        if digits := wishes.digits_at(start, say):
            at = start + len(digits)
            transcript.add_reading(digit_by_digit(digits, say), start, at)
        elif start in wishes.mentions or _is_plain(token):
            at = _add_written(transcript, token, wishes)
        elif recognised := _recognise(text, start, wishes.wall_after(start), say):
            reading, at = recognised
            transcript.add_reading(reading, start, at)
        else:
            at = _add_written(transcript, token, wishes)
    words = transcript.words
    for _ in range(_MOST_LOOKS):
        earlier, words = words, list(_second_look(words, say))
        if words == earlier:
            break
    return words


def read_as_written(source: Tracked, start: int, dictionary: Dictionary) -> list[Word]:
    if found := _NEEDS_READING.search(source.text):
        raise ApiError(
            400,
            f'text: raw text must already be normalised, but has "{found[0]}" at character '
            f"{source.starts[found.start()] + 1}; write it in words, or leave raw off",
        )
    source = source.replace(DOTTED_TITLE, lambda found: found["form"])
    transcript, at = Transcript(source), source.index_of(start)
    wishes = Wishes(source, at, Tags([], []), dictionary)
    while token := _TOKEN.search(source.text, at):
        at = _add_written(transcript, token, wishes)
    return transcript.words


def _recognise(text: str, start: int, wall: int, say: Speaker) -> tuple[str, int] | None:
    """The reading of what starts here, and where it ends."""
    for _, pattern, read in rules_starting_with(text[start]):
        found = pattern.match(text, start)
        if found and found.end() > wall:  # a pattern may look past the wall, but take nothing from there
            found = pattern.match(text, start, wall)
        if found and (reading := read(found, say)):
            return reading, found.end()
    return None


def _second_look(words: list[Word], say: Speaker) -> Iterator[Word]:
    """Reading gives a short form new neighbours. What a second reading would make of them is settled now."""
    spoken = written(words)
    starts = [0, *accumulate(len(word.before + word.text + word.after) + 1 for word in words)]
    settled = 0
    for at, word in enumerate(words):
        if at < settled:
            continue
        start = starts[at] + len(word.before)
        recognised = _may_be_short_form(word) and _recognise(spoken, start, len(spoken), say)
        if not recognised:
            yield word
            continue
        reading, end = recognised
        if word.after.startswith(".") and end > starts[at] + len(word.before + word.text):
            yield replace(word, after=";" + word.after[1:])  # "No" and "of" on two lines are no "No. of"
            continue
        settled = bisect_left(starts, end)
        last = words[settled - 1]
        *said, final = words_of(reading, word.start, last.end, word.before)
        yield from (*said, replace(final, after=last.after))


def _may_be_short_form(word: Word) -> bool:
    is_marked = word.text[0].isupper() or word.after.startswith(".")
    is_short = word.text in ABBREVIATED or (is_marked and len(word.text) <= _LONGEST_SHORT_FORM)
    return is_short and not word.defined


def _is_plain(token: re.Match[str]) -> bool:
    """Most words can start nothing that a recogniser reads, and are spared the attempt."""
    word = token["word"]
    return token["alone"] is not None and word == word.lower() and word not in ABBREVIATED


def _add_written(transcript: Transcript, token: re.Match[str], wishes: Wishes) -> int:
    """Adds the token, or what the dictionary has for it, and returns where that ends."""
    if mention := wishes.mentions.get(token.start()):
        transcript.add_defined(mention)
        return mention.end
    if "-" in token[0]:
        inside = (at for at in range(*token.span()) if at in wishes.mentions)
        token = _TOKEN.match(token.string, token.start(), next(inside, token.end())) or token
    _add_token(transcript, token)
    return token.end()


def _add_token(transcript: Transcript, token: re.Match[str]) -> None:
    word = token["word"]
    if word is None:
        transcript.add_mark(*token.span())
    elif ("-" in word or word[1:4].isupper()) and any(map(is_acronym, _PIECE.findall(word))):
        for piece in _PIECE.finditer(token.string, *token.span()):
            transcript.add_word(*piece.span(), len(piece[0]) == 1 or is_spelled(piece))
    else:
        transcript.add_word(*token.span(), is_spelled(token))
