"""Words in Latin letters, for the American voices and for the Indian ones."""

import re

from vartalaap.text.pronounce import accent
from vartalaap.text.pronounce.hindi import Hindi
from vartalaap.text.pronounce.letters import spell
from vartalaap.text.pronounce.lexicon import Lexicon, Roles, inflect
from vartalaap.text.pronounce.names import NAMES
from vartalaap.text.romanised import looks_indian, spell_in_devanagari

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NO_VOWEL = re.compile(r"[^aeiouy]+", re.IGNORECASE)
_STRESS = re.compile("[ˈˌ]")
_FIRST_VOWEL = re.compile(f"(?=[{accent.VOWELS}])")
_FLAPS = str.maketrans("ɾʔ", "Tt")


class English:
    def __init__(self, hindi: Hindi) -> None:
        self._hindi = hindi
        self._us = Lexicon("us")
        self._gb = Lexicon("gb")

    def varies(self, word: str) -> bool:
        return self._us.varies(word)

    def say(self, word: str, roles: Roles, indian: bool) -> str:
        if sounds := self._indian(word, roles) if indian else self._american(word, roles):
            return sounds
        if word.lower().endswith("'s"):
            return inflect(self.say(word[:-2], roles, indian), "'s")
        if len(parts := _HUMP.split(word)) > 1:
            return " ".join(self.say(part, (), indian) for part in parts)
        if len(word) == 1 or _NO_VOWEL.fullmatch(word):
            return spell(word, indian)
        if name := self._name(word):
            return name if indian else accent.american(name)
        if indian:
            return accent.indian(self._gb.guess(word), self._us.guess(word))
        return self._us.guess(word).translate(_FLAPS)

    def _american(self, word: str, roles: Roles) -> str | None:
        sounds = self._us.find(word, roles)
        if sounds and word[0].isupper() and not _STRESS.search(sounds):
            # As in the voices' training text, a capital lends a weak word some stress.
            sounds = _FIRST_VOWEL.sub("ˌ", sounds, count=1)
        return sounds and sounds.translate(_FLAPS)

    def _indian(self, word: str, roles: Roles) -> str | None:
        # The lexicons know many Indian names, but only as foreigners say them.
        if word.lower() in NAMES:
            return self._name(word)
        us = self._us.find(word, roles)
        if us and not self._us.is_common(word) and (name := self._name(word)):
            return name
        return us and accent.indian(self._gb.find(word, roles) or self._gb.guess(word), us)

    def _name(self, word: str) -> str | None:
        """An Indian word, name or brand as Hindi says it."""
        spelling = NAMES.get(word.lower()) or (looks_indian(word) and spell_in_devanagari(word))
        return " ".join(map(self._hindi.say, spelling.split("-"))) if spelling else None
