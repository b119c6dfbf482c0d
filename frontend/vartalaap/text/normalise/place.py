"""A stretch of the text and the words around it, from which meaning and grammar are inferred."""

import re
from typing import NamedTuple

from vartalaap.text.normalise.patterns import LETTER

STOP = "."
_REACH = 100
# A dot before a digit is taken for an abbreviation's, as in "No. 4".
_NEIGHBOUR = re.compile(rf"({LETTER}+|\d+(?:[,.]\d+)*|[,;#])|(?:[!?।\n]|\.(?= ?[^\d #]))[.!?।\n ]*")
_PREVIOUS = re.compile(rf"{LETTER}+")
_NEXT = re.compile(rf"[ -]?({LETTER}+)")


def fold(text: str) -> str:
    """Without case and nukta, which writers use as they please."""
    return text.lower().replace("\u093c", "")


def word_set(words: str) -> frozenset[str]:
    return frozenset(fold(words).split())


class Place(NamedTuple):
    text: str
    start: int
    end: int

    @classmethod
    def of(cls, found: re.Match[str]) -> "Place":
        return cls(found.string, *found.span())

    @property
    def previous_word(self) -> str:
        """As written; empty if punctuation comes between."""
        backwards = self.text[max(self.start - 24, 0) : self.start].rstrip(" -")[::-1]
        found = _PREVIOUS.match(backwards)
        return found[0][::-1] if found else ""

    @property
    def next_word(self) -> str:
        """Folded; empty if punctuation comes between."""
        found = _NEXT.match(self.text, self.end)
        return fold(found[1]) if found else ""

    def before(self, reach: int = _REACH) -> list[str]:
        """Folded words, numbers, commas and stops, nearest first, back through the previous sentence."""
        cut = max(self.start - reach, 0)
        tokens = _neighbours(self.text[cut : self.start])[1 if cut else 0 :][::-1]
        if tokens.count(STOP) > 1:
            del tokens[tokens.index(STOP, tokens.index(STOP) + 1) :]
        return tokens

    def after(self) -> list[str]:
        """The same for the next few words of this sentence."""
        return this_sentence(_neighbours(self.text[self.end : self.end + 60]))

    def follows(self, cues: frozenset[str], within: int) -> bool:
        """Whether one of the cues is among the last few words of this sentence."""
        return not cues.isdisjoint(this_sentence(self.before(14 * within + 10)[:within]))


def this_sentence(tokens: list[str]) -> list[str]:
    return tokens[: tokens.index(STOP)] if STOP in tokens else tokens


def _neighbours(text: str) -> list[str]:
    return [token or STOP for token in _NEIGHBOUR.findall(fold(text))]
