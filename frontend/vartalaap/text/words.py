"""What the stages of the text front hand to each other."""

from typing import Literal

import msgspec

Language = Literal["hi-IN", "en-US", "en-IN"]
Digits = Literal["hi", "mixed", "en"]

_SENTENCE_MARKS = frozenset(".!?।")
_CLAUSE_MARKS = frozenset(",;:—…")


class Word(msgspec.Struct, frozen=True):
    """One spoken word: Latin or Devanagari letters, with apostrophes or hyphens only inside it."""

    text: str
    # Where it came from in the caller's text. All the words that read out `₹499` share one span.
    start: int
    end: int
    # Punctuation that shapes the speech: `(` or `“` before; any of `,;:.!?।—…)”` after.
    before: str = ""
    after: str = ""
    # Said letter by letter, as `OTP` or the `A` of `A 12` is.
    spelled: bool = False
    # Continues the number, code or address that the previous word is part of.
    joined: bool = False
    # From the caller's dictionary, so no later stage rewrites it; and its phonemes, if the entry has them.
    defined: bool = False
    phonemes: str = ""

    @property
    def ends_sentence(self) -> bool:
        return not _SENTENCE_MARKS.isdisjoint(self.after)

    @property
    def ends_clause(self) -> bool:
        return not _CLAUSE_MARKS.isdisjoint(self.after)


def written(words: list[Word]) -> str:
    return " ".join(word.before + word.text + word.after for word in words)
