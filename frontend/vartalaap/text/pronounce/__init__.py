"""From words to the phonemes that the model was trained on."""

import functools
import re
import unicodedata

from vartalaap.text.pronounce import accent, grammar
from vartalaap.text.pronounce.english import English
from vartalaap.text.pronounce.hindi import Hindi
from vartalaap.text.pronounce.letters import spell
from vartalaap.text.pronounce.lexicon import Roles
from vartalaap.text.pronounce.rewrite import pairs
from vartalaap.text.vocabulary import SYMBOLS
from vartalaap.text.words import Language, Word

# How each is said before a consonant, before a vowel, and at the end of a phrase.
_AMERICAN_WEAK_WORDS = {
    "a": ("ɐ", "ɐ", "ˈA"),
    "am": ("ɐm", "ɐm", "ˈæm"),
    "an": ("ɐn", "ɐn", "ˈæn"),
    "i": ("ˌI", "ˌI", "ˈI"),
    "in": ("ɪn", "ɪn", "ˈɪn"),
    "the": ("ðə", "ði", "ði"),
    "to": ("tə", "tʊ", "tu"),
}
_INDIAN_WEAK_WORDS = {
    "a": ("ə", "ə", "ˈeː"),
    "i": ("ˌaːɪ", "ˌaːɪ", "ˈaːi"),
    "in": ("ɪn", "ɪn", "ˈɪn"),
    "the": ("də", "di", "di"),
}

_PART = re.compile(r"([ऀ-ॿ]+)|([^ऀ-ॿ'-][^ऀ-ॿ-]*)")
_DIACRITIC = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans(pairs("ø=o Ø=O ł=l Ł=L đ=d Đ=D ı=i ß=ss æ=ae Æ=Ae œ=oe Œ=Oe"))
_STARTS_WITH_VOWEL = re.compile(f"[ˈˌ]?[{accent.VOWELS}]")
_UNKNOWN_SYMBOL = re.compile(f"[^{re.escape(''.join(SYMBOLS))}]")


class Pronouncer:
    """Holds the lexicons and espeak-ng, and nothing of any text: threads and callers can share one."""

    def __init__(self) -> None:
        self._hindi = Hindi()
        self._english = English(self._hindi)

    def pronounce(self, words: list[Word], language: Language) -> list[str]:
        """The phonemes of each word, without its punctuation."""
        indian = language != "en-US"
        weak_words = _INDIAN_WEAK_WORDS if indian else _AMERICAN_WEAK_WORDS
        # Remembered for this text alone: the speed of a shared cache would tell what others have said.
        say = functools.cache(self._say)
        sounds = [""] * (len(words) + 1)
        # Backwards, because `the` and `to` depend on the sound that follows.
        for index in reversed(range(len(words))):
            word = words[index]
            if word.phonemes:
                sounds[index] = word.phonemes
                continue
            lower = word.text.lower()
            ends_phrase = bool(word.after) or not sounds[index + 1]
            if lower in weak_words and not word.spelled:
                before_vowel = bool(_STARTS_WITH_VOWEL.match(sounds[index + 1]))
                sounds[index] = weak_words[lower][2 if ends_phrase else before_vowel]
                continue
            roles: Roles = ()
            if self._english.varies(lower):
                # `None` is the lexicon's name for the stressed form that ends a phrase.
                roles = ("None",) * ends_phrase + (grammar.role(words, index),)
            sounds[index] = say(word.text, word.spelled, roles, indian)
        return sounds[:-1]

    def _say(self, text: str, spelled: bool, roles: Roles, indian: bool) -> str:
        if not text.isascii():
            text = _DIACRITIC.sub("", unicodedata.normalize("NFKD", text)).translate(_PLAIN_LETTERS)
        parts = []
        for devanagari, latin in _PART.findall(text):
            if devanagari:
                sounds = self._hindi.say(devanagari)
                parts.append(sounds if indian else accent.american(sounds))
            elif spelled and latin.isascii():
                parts.append(spell(latin, indian))
            else:
                parts.append(self._english.say(latin, roles, indian))
        return _UNKNOWN_SYMBOL.sub("", " ".join(parts))
