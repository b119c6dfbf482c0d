"""A stretch of the text and the words around it, from which meaning and grammar are inferred."""

import re
from typing import NamedTuple

from vartalaap.text.normalise.patterns import DEVANAGARI, LATIN, LETTER

STOP = "."
_REACH = 100
# No sentence ends at the dot of "No. 4", "Pvt. Ltd." or "amazon.in".
_NEIGHBOUR = re.compile(
    rf"([{LATIN}]+|[{DEVANAGARI}]+|\d+(?:[,.]\d+)*|[,;#])|[!?।\n][.!?।\n ]*"
    r"|\.(?= ?[^\d #])(?<!\b(?:mr|ms|dr)\.)(?<!\b(?:mrs|pvt|ltd|inc)\.)(?! is |com\b|in\b| ?xx)[.!?।\n ]*"
)
# Nothing looks ahead past this, so live text can be spoken without waiting for the next sentence.
_FULL_STOP = re.compile(
    r"(?i)\. (?<!\b(?:mr|ms|dr)\. )(?<!\b(?:mrs|pvt)\. )(?<!\b[a-z]\. )(?<!ओ\. )(?<! टी\. )"
)
_SPELLED_OTP = re.compile(r"o[. -]+t[. -]+p\b\.?|ओ[. ]+टी[. ]+पी\.?")
_PREVIOUS = re.compile(rf"{LETTER}+")
_NEXT = re.compile(rf"[ -]?({LETTER}+)")


def fold(text: str) -> str:
    """Without case and nukta, which writers use as they please, and the visarga, typed for a colon."""
    return text.lower().replace("\u093c", "").replace("ः", "")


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
        backwards = self.text_before(24).rstrip(" -")[::-1]
        found = _PREVIOUS.match(backwards)
        return found[0][::-1] if found else ""

    @property
    def next_word(self) -> str:
        """Folded; empty if punctuation comes between."""
        found = _NEXT.match(self.text, self.end)
        return fold(found[1]) if found else ""

    def before(self, reach: int = _REACH) -> list[str]:
        """Folded words, numbers, commas and stops, nearest first, back through the previous sentence."""
        text = self.text_before(reach)
        if self.start > reach:  # the farthest word may have been cut
            text = text.partition(" ")[2]
        tokens = _neighbours(text)[::-1]
        if tokens.count(STOP) > 1:
            del tokens[tokens.index(STOP, tokens.index(STOP) + 1) :]
        return tokens

    def sentence_before(self, reach: int = _REACH) -> list[str]:
        return this_sentence(self.before(reach))

    def after(self, reach: int = 60) -> list[str]:
        """The same for the next few words of this sentence."""
        return this_sentence(_neighbours(_FULL_STOP.split(self.text_after(reach), 1)[0]))

    def follows(self, cues: frozenset[str], within: int) -> bool:
        """Whether one of the cues is among the last few words of this sentence."""
        return not cues.isdisjoint(this_sentence(self.before(12 * within + 8)[:within]))

    def is_near(self, cues: frozenset[str], behind: int, ahead: int) -> bool:
        return self.follows(cues, behind) or not cues.isdisjoint(self.after(12 * ahead + 4)[:ahead])

    def text_before(self, length: int) -> str:
        return self.text[max(self.start - length, 0) : self.start]

    def text_after(self, length: int) -> str:
        return self.text[self.end : self.end + length]


def this_sentence(tokens: list[str]) -> list[str]:
    return tokens[: tokens.index(STOP)] if STOP in tokens else tokens


def _neighbours(text: str) -> list[str]:
    return [token or STOP for token in _NEIGHBOUR.findall(_SPELLED_OTP.sub("otp", fold(text)))]
