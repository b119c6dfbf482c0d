"""Hindi, and Indian names, typed in Latin letters."""

from functools import cache

import msgspec

from vartalaap.text.romanised.lexicon import Lexicon
from vartalaap.text.romanised.vocabulary import english_words, hindi_words
from vartalaap.text.words import Word


@cache
def _lists() -> tuple[Lexicon, dict[str, float]]:
    return Lexicon(hindi_words()), english_words()


def warm_up() -> None:
    _lists()


def spell_in_devanagari(word: str) -> str:
    return _lists()[0].find(word.lower()).word or word


def looks_indian(word: str) -> bool:
    hindi, english = _lists()
    return hindi.find(word.lower()).score > english.get(word.lower(), 1.5) + 1.5


def to_devanagari(words: list[Word]) -> list[Word]:
    return [
        msgspec.structs.replace(word, text=spell_in_devanagari(word.text))
        if not word.spelled and looks_indian(word.text)
        else word
        for word in words
    ]
