"""Collects the spoken words, and hangs the punctuation on them."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from vartalaap.text.normalise.capitals import is_acronym
from vartalaap.text.normalise.dictionary import Mention
from vartalaap.text.normalise.tracked import Tracked
from vartalaap.text.pronounce.lexicon import inflect
from vartalaap.text.words import Word

_STOPS = ".!?।"
_PAUSES = ",;:—…"
_NEXT_TO_NUMBER = re.compile(r"(?<=\d[ _-])(?:[\d₹$€£]|Rs|INR)")
_OPENING = {"(": "(", "[": "(", "{": "(", "“": "“"}
_CLOSING = {")": ")", "]": ")", "}": ")", "”": "”"}


class Transcript:
    def __init__(self, source: Tracked) -> None:
        self.words: list[Word] = []
        self._source = source
        self._opened = ""

    def add_word(self, start: int, end: int, spelled: bool) -> None:
        """Add a word that is spoken as it is written."""
        source = self._source
        self.words.append(Word(source.text[start:end], *source.span(start, end), self._opened, "", spelled))
        self._opened = ""

    def add_reading(self, reading: str, start: int, end: int) -> None:
        """Add the words that read out one thing."""
        if self.words and _NEXT_TO_NUMBER.match(self._source.text, start):  # or "20 $5 bills" is twenty five
            self._punctuate(",")
        self.words += words_of(reading, *self._source.span(start, end), self._opened)
        self._opened = ""

    def add_defined(self, mention: Mention) -> None:
        """Add what the caller's dictionary has for a word."""
        entry, span = mention.entry, self._source.span(mention.start, mention.end)
        if entry.phonemes:
            phonemes = inflect(entry.phonemes, "'s") if mention.possessive else entry.phonemes
            written = self._source.text[mention.start : mention.end]
            words = [Word(written, *span, self._opened, phonemes=phonemes)]
        else:
            words = list(words_of(entry.say + "'s" * mention.possessive, *span, self._opened))
        self.words += (replace(word, defined=True) for word in words)
        self._opened = ""

    def add_mark(self, start: int, end: int) -> None:
        """Add the punctuation that stands here, if it shapes the speech."""
        mark = self._mark(start, end)
        if mark in _OPENING:
            if _OPENING[mark] not in self._opened:
                self._opened += _OPENING[mark]
        elif mark in _CLOSING and self._opened:
            self._opened = ""
        elif mark and self.words:
            self._punctuate(mark)

    def _punctuate(self, mark: str) -> None:
        last = self.words[-1]
        if (after := _with_mark(last.after, mark)) != last.after:
            self.words[-1] = replace(last, after=after)

    def _mark(self, start: int, end: int) -> str:
        text = self._source.text
        mark = text[start]
        spaced = start == 0 or text[start - 1] in " \n"
        match mark:
            case '"':
                return "“" if (spaced or text[start - 1] in "([:—") and text[end : end + 1].strip() else "”"
            case "." if end - start > 1:
                return "…"
            case "-":
                return "—" if spaced or end - start > 1 else ""
            case "|" | "•" | ">" | "→":
                return ","
            case "\n":
                return mark if text[end:].strip() else ""
        return mark


def words_of(reading: str, start: int, end: int, opened: str) -> Iterator[Word]:
    """In a reading, a comma is a pause, and a capital alone is a letter's name."""
    joined = False
    for piece in reading.split():
        text = piece.rstrip(",")
        spelled = text.isupper() if len(text) == 1 else is_acronym(text)
        yield Word(text, start, end, opened, piece[len(text) :], spelled, joined)
        opened, joined = "", True


def _with_mark(after: str, mark: str) -> str:
    """A word keeps one stop or pause, the strongest, and one of each closing mark."""
    if mark in _CLOSING:
        return after if _CLOSING[mark] in after else after + _CLOSING[mark]
    present = after.strip(")”")
    if mark == "\n":
        return after if present else after + "."
    if mark in _STOPS and not (present and present in _STOPS):
        return after.replace(present, "") + mark
    return after + mark if mark in _PAUSES and not present else after
