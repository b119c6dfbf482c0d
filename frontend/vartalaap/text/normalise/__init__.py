"""Turns text as bots write it into the words that are spoken.

The text is cleaned (`characters`, `markup`) and then scanned from left to right (`scanner`). The
`recognisers` find what each stretch is, and the voice's speaker (`speakers`) says it.
"""

from vartalaap.text.normalise.characters import clean_characters
from vartalaap.text.normalise.dictionary import NO_DICTIONARY, Dictionary
from vartalaap.text.normalise.markup import strip_markup
from vartalaap.text.normalise.scanner import read_aloud, read_as_written
from vartalaap.text.normalise.speakers import speaker_for
from vartalaap.text.normalise.tags import read_tags
from vartalaap.text.normalise.tracked import Tracked
from vartalaap.text.normalise.wishes import Wishes
from vartalaap.text.words import Digits, Language, Word

__all__ = ["normalise", "split_words"]

# No recogniser looks back farther than 240 characters. The rest allows for markup.
_CONTEXT = 400


def normalise(
    text: str, language: Language, digits: Digits, dictionary: Dictionary = NO_DICTIONARY, start: int = 0
) -> list[Word]:
    """The words that a voice of this language says for the text. Up to `start`, it is only context."""
    source = strip_markup(_cleaned(text, start))
    at = source.index_of(start)
    if at and source.ends[at - 1] > start:
        # One rewrite has joined old text to new, as in `₹1,` + ` 299`, and would take the new with it.
        source, at = strip_markup(clean_characters(text, start)), 0
    wishes = Wishes(source, at, read_tags(text, start), dictionary)
    return read_aloud(source, at, speaker_for(language, digits), wishes)


def split_words(text: str, dictionary: Dictionary = NO_DICTIONARY, start: int = 0) -> list[Word]:
    """Split text that is already normalised into words, rewriting only those in the dictionary."""
    return read_as_written(_cleaned(text, start), start, dictionary)


def _cleaned(text: str, start: int) -> Tracked:
    return clean_characters(text, max(start - _CONTEXT, 0))
