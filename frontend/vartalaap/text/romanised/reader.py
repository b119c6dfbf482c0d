"""What a single Latin word may be, before its neighbours are known."""

import re
from functools import lru_cache

from vartalaap.text.romanised.exceptions import ALWAYS_ENGLISH, ALWAYS_HINDI, IN_HINDI
from vartalaap.text.romanised.language import TELLING, Reading
from vartalaap.text.romanised.letters import LetterModel
from vartalaap.text.romanised.lexicon import NO_MATCH, Lexicon, Match
from vartalaap.text.romanised.rules import spell_by_rule
from vartalaap.text.romanised.vocabulary import english_words, hindi_words

# Longer words are no word of either language, and are kept out of the caches.
LONGEST_WORD = 40
_CACHED_WORDS = 20_000

_CERTAIN = 6.0
_UNLISTED_ENGLISH, _FAMILIAR_ENGLISH, _EVERYDAY_HINDI = 1.0, 3.2, 5.3
# Hindi borrows English nouns and verbs freely, but `of` and `your` no more often than any of them.
_COMMONEST_LOAN, _LOAN_COST = 5.2, 0.5
# Hindi writes English `t` and `d` as ट and ड, which its own longer words seldom have.
_LOAN_SOUND = re.compile("[टड](?!़)|िंग$")
_VERB_ENDING = re.compile("(?:[इि](?:ए|ये)|[ेएं]ग[ाीे]|ें|एं|एँ)$")

# Slips that no key forgives, tried in turn on a word that is not found.
_RETRIES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"([^aeiou])\1", r"\1"),  # zarroori
        ("(?<=[^aeiou])y$|(?<=a)y$", "i"),  # Swamy
        ("ey$", "e"),  # kaisey
        ("(?<=[^aeiou])e(?=[^aeiou].)", "a"),  # intezaar
        ("(?<=[^aeiou])e(?=[^aeiou].)", "i"),  # dejiye
        ("(?<=[^aeiou])o(?=[^aeiou].)", "u"),  # mojhe
    ]
]


class Reader:
    def __init__(self) -> None:
        self._english = english_words()
        self._lexicon = Lexicon(hindi_words())
        self._letters = LetterModel(self._lexicon.usual_spellings(), self._english)
        self.read = lru_cache(_CACHED_WORDS)(self._read)
        self.spell = lru_cache(_CACHED_WORDS)(self._spell)

    def _read(self, text: str) -> Reading:
        spelling = text.lower()
        if word := ALWAYS_HINDI.get(spelling):
            return Reading(_CERTAIN, True, word)
        if word := IN_HINDI.get(spelling):
            return Reading(0.0, True, word)
        if "-" in spelling:
            return self._read_pair(text)
        english = self._english.get(spelling, _UNLISTED_ENGLISH)
        match = self._hindi_match(spelling, english)
        if match.word:
            evidence = match.score - english
            if english > _UNLISTED_ENGLISH and match.score < _EVERYDAY_HINDI:
                evidence = min(evidence, TELLING - 0.5)
            if text != spelling and not _is_no_name(match, evidence):
                return Reading(min(evidence, 0.0), True, match.word, name=True)
            return Reading(evidence, True, match.word)
        if english == _UNLISTED_ENGLISH and self._letters.indianness(spelling) > 0.5:
            return Reading(1.0, True) if text == spelling else Reading(0.0, True, name=True)
        return Reading(min(english, _COMMONEST_LOAN) - _LOAN_COST - english)

    def _read_pair(self, text: str) -> Reading:
        """`kabhi-kabhi` is Hindi, but `to-do` and `pin-code` are not."""
        parts = [self._read(part) for part in text.split("-")]
        evidence = sum(part.evidence for part in parts)
        if evidence > 0 and all(part.hindi for part in parts):
            pairs = zip(parts, text.lower().split("-"), strict=True)
            return Reading(
                evidence, True, "-".join(part.devanagari or self.spell(typed) for part, typed in pairs)
            )
        return Reading(-_LOAN_COST)

    def _hindi_match(self, spelling: str, english: float) -> Match:
        """The Hindi word that a Hindi clause would mean by this spelling, if not the English one."""
        if len(spelling) < 2 or spelling in ALWAYS_ENGLISH:
            return NO_MATCH
        loose = english == _UNLISTED_ENGLISH and self._letters.indianness(spelling) > 0
        match = self._find_loosely(spelling) if loose else self._lexicon.find(spelling)
        score = match.score
        if english > _FAMILIAR_ENGLISH:
            if len(spelling) > 4 and _LOAN_SOUND.search(match.word):
                return NO_MATCH
            # People spell English exactly, so an odd spelling of Hindi that is also English is English.
            score -= max(match.cost - 0.5, 0)
        return match if score > min(english, _COMMONEST_LOAN) + 0.3 else NO_MATCH

    def looks_indian(self, spelling: str) -> bool:
        if spelling in ALWAYS_HINDI:
            return True
        return self._letters.indianness(spelling) > 0.5

    def _spell(self, spelling: str) -> str:
        """The best Devanagari for a lower-case word that is known to be Indian."""
        return (
            ALWAYS_HINDI.get(spelling)
            or IN_HINDI.get(spelling)
            or self._find_loosely(spelling).word
            or spell_by_rule(spelling)
        )

    def _find_loosely(self, spelling: str) -> Match:
        match = self._lexicon.find(spelling)
        for pattern, replacement in _RETRIES:
            if not match.word and pattern.search(spelling):
                match = self._lexicon.find(pattern.sub(replacement, spelling))
        return match


def _is_no_name(match: Match, evidence: float) -> bool:
    return (match.score > 4.5 and evidence > 3.2) or bool(_VERB_ENDING.search(match.word))
