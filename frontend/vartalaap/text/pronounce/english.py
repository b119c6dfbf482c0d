"""Words in Latin letters, for the American voices and for the Indian ones."""

import re

import wordfreq

from vartalaap.text.pronounce import accent
from vartalaap.text.pronounce.hindi import Hindi
from vartalaap.text.pronounce.letters import spell
from vartalaap.text.pronounce.lexicon import Lexicon, Roles, inflect
from vartalaap.text.pronounce.names import respelling
from vartalaap.text.romanised import looks_indian, spell_in_devanagari

# Banks' initials turn up inside web addresses and UPI ids: `hdfcbank`, `oksbi`.
_INITIALS = "hdfc|hsbc|icici|idbi|idfc|irctc|pnb|sbi"
_COMPOUND_JOINT = re.compile(f"(?<=[a-z])(?=[A-Z])|({_INITIALS}|^ok(?=axis))")
_ONLY_LETTERS = re.compile(
    f"[b-df-hj-np-tv-xz]+|{_INITIALS}|atm|axl|emi|ibl|ifsc|kyc|otp|upi|ybl", re.IGNORECASE
)
_STRESS = re.compile("[ˈˌ]")
_FIRST_VOWEL = re.compile(f"(?=[{accent.VOWELS}])")
_T_BEFORE_ENDING = re.compile(f"(?<=[{accent.VOWELS}ɹ])t(?=ᵻd$|ɪŋ$)")
# The lexicon writes the flap and the glottal stop in IPA; the voices learnt them as T and t.
_AS_TRAINED = str.maketrans("ɾʔ", "Tt")


class English:
    def __init__(self, hindi: Hindi) -> None:
        self._hindi = hindi
        self._us = Lexicon("us")
        self._gb = Lexicon("gb")
        self._familiar = wordfreq.get_frequency_dict("en", "small")

    def varies(self, word: str) -> bool:
        return self._us.varies(word)

    def say(self, word: str, roles: Roles, indian: bool) -> str:
        if word.lower().endswith("'s") and not self._us.is_common(word):
            return inflect(self._say(word[:-2], roles, indian), "'s")
        return self._say(word, roles, indian)

    def _say(self, word: str, roles: Roles, indian: bool) -> str:
        if len(word) == 1 and word.isascii():
            return spell(word, indian)
        if sounds := self._indian(word, roles) if indian else self._american(word, roles):
            return sounds
        if len(parts := [part for part in _COMPOUND_JOINT.split(word) if part]) > 1:
            return " ".join(self._say(part, (), indian) for part in parts)
        if _ONLY_LETTERS.fullmatch(word):
            return spell(word, indian)
        if indian:
            return self._guessed_name(word) or accent.indian(self._gb.guess(word), self._us.guess(word))
        # To an American voice, `Evan` and `Honda` are not Hindi, however much they look it.
        name = word.lower() not in self._familiar and self._guessed_name(word)
        return accent.american(name) if name else self._us.guess(word).translate(_AS_TRAINED)

    def _american(self, word: str, roles: Roles) -> str:
        sounds = self._us.find(word, roles)
        if not sounds:
            return accent.american(self._listed_name(word))
        if word[0].isupper() and not _STRESS.search(sounds):
            # As in the voices' training text, a capital lends a weak word some stress.
            sounds = _FIRST_VOWEL.sub("ˌ", sounds, count=1)
        return _T_BEFORE_ENDING.sub("ɾ", sounds).translate(_AS_TRAINED)

    def _indian(self, word: str, roles: Roles) -> str | None:
        # Names come first: the lexicons know many, but only as foreigners say them.
        if name := self._listed_name(word):
            return name
        us = self._us.find(word, roles)
        if us and word.istitle() and not self._us.is_common(word) and (name := self._guessed_name(word)):
            return name
        return us and accent.indian(self._gb.find(word, roles) or self._gb.guess(word), us)

    def _listed_name(self, word: str) -> str:
        spelling = respelling(word)
        return " ".join(map(self._hindi.say, spelling.split("-"))) if spelling else ""

    def _guessed_name(self, word: str) -> str:
        return self._hindi.say(spell_in_devanagari(word)) if looks_indian(word) else ""
