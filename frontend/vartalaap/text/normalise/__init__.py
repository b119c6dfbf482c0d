"""Turns text as bots write it into the words that are spoken."""

import re

from vartalaap.text.words import Digits, Language, Word

_WORD = re.compile(r"([(“]*)([A-Za-zÀ-ɏऀ-ॣ]+(?:['-][A-Za-zÀ-ɏऀ-ॣ]+)*)([,;:.!?।—…)”]*)")


def split_words(text: str) -> list[Word]:
    """Split text that is already normalised into words, rewriting nothing."""
    return [
        Word(found[2], *found.span(2), found[1], found[3], spelled=len(found[2]) > 1 and found[2].isupper())
        for found in _WORD.finditer(text)
    ]


def normalise(text: str, language: Language, digits: Digits) -> list[Word]:
    """The words that a voice of this language says for the text."""
    return split_words(text)
