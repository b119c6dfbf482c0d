"""Turns text as bots write it into the words that are spoken.

The text is cleaned (`characters`, `markup`) and then scanned from left to right (`scanner`). The
`recognisers` find what each stretch is, and the voice's speaker (`speakers`) says it.
"""

from vartalaap.text.normalise.characters import clean_characters
from vartalaap.text.normalise.markup import strip_markup
from vartalaap.text.normalise.scanner import read_aloud, read_as_written
from vartalaap.text.normalise.speakers import speaker_for
from vartalaap.text.words import Digits, Language, Word

__all__ = ["normalise", "split_words"]


def normalise(text: str, language: Language, digits: Digits) -> list[Word]:
    """The words that a voice of this language says for the text."""
    return read_aloud(strip_markup(clean_characters(text)), speaker_for(language, digits))


def split_words(text: str) -> list[Word]:
    """Split text that is already normalised into words, rewriting nothing."""
    return read_as_written(clean_characters(text))
