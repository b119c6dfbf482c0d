"""What a single Latin word may be, before its neighbours are known."""

import re
from functools import lru_cache

from vartalaap.text.romanised.exceptions import ALWAYS_ENGLISH, ALWAYS_HINDI, IN_HINDI, NAME_ENDINGS
from vartalaap.text.romanised.language import LOAN, TELLING, Reading
from vartalaap.text.romanised.letters import LetterModel
from vartalaap.text.romanised.lexicon import NO_MATCH, Lexicon, Match
from vartalaap.text.romanised.rules import spell_by_rule
from vartalaap.text.romanised.vocabulary import RAREST_ENGLISH, english_words, hindi_words

# Anything longer is a word of neither language, and is kept out of the caches.
LONGEST_WORD = 40
_CACHED_WORDS = 20_000

_CERTAIN, _SUGGESTIVE = 6.0, 1.8
_UNLISTED_ENGLISH, _FAMILIAR_ENGLISH, _EVERYDAY_ENGLISH, _EVERYDAY_HINDI = 1.0, 3.2, 4.3, 5.3
# Hindi borrows English nouns and verbs freely, but `of` and `your` no more often than any of those.
_COMMONEST_LOAN = 5.2
# Hindi writes English `t` and `d` as ट and ड, which its own longer words seldom have.
_LOAN_SOUND = re.compile("[टड](?!़)|िंग$")
# Finite verbs and pronouns.
_NEVER_A_NAME = re.compile(
    "(?:[इि](?:ए|ये)|[ेएंँ]ग[ाीे]|ें|एं|एँ)$|^(?:आप|हम|तुम|मुझ|[इउ][सन]|किस)(?:क[ाीेो]|से|ने|ार[ाीे]|े)$|^मेर[ाीे]$"
)
_VOWEL = re.compile("[aeiouy]")
_VERB_ENDING = re.compile("(?:[tkdhl]ein|[iy]ye|iyega|[eu]ng[aei]|eg[ai])$")
_NAME_ENDING = re.compile(f"(.{{3,}}?)({'|'.join(NAME_ENDINGS)})")

# Slips that the lexicon's key does not forgive, tried in turn on a word that it lacks.
_SLIPS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"([^aeiou])\1", r"\1"),  # zarroori
        ("(?<=[^eiou])y$", "i"),  # Swamy
        ("(?<=.)th(?=[aeiouy])", "t"),  # Anitha
        ("ey$", "e"),  # kaisey
        ("(?<=[^aeiou])e(?=[^aeiou](?:[aiou]|$)|z|r[^aeiou])", "a"),  # intezaar
        ("^e(?=[^ei])|(?<=[^aeiou])e(?=[^aeiou]i)", "i"),  # esliye, dejiye
        ("(?<=[^aeiou])o(?=[^aeioun].)", "u"),  # mojhe
    ]
]


class Reader:
    def __init__(self) -> None:
        self._english = english_words()
        self._lexicon = Lexicon(hindi_words())
        self._letters = LetterModel(self._lexicon.usual_spellings(), " ".join(self._english))
        self.read = lru_cache(_CACHED_WORDS)(self._read)
        self.spell = lru_cache(_CACHED_WORDS)(self._spell)

    def looks_indian(self, spelling: str) -> bool:
        english = self._english.get(spelling, RAREST_ENGLISH)
        if spelling in ALWAYS_HINDI:
            return True
        if english > _EVERYDAY_ENGLISH or (english > _FAMILIAR_ENGLISH and self.read(spelling).evidence <= 0):
            return False
        # The weights were chosen on lists of Indian and European names.
        odds = self._letters.indianness(spelling) + 0.5 * self._lexicon.find(spelling).score
        return odds - 0.8 * (english - RAREST_ENGLISH) > (-2.7 if _NAME_ENDING.fullmatch(spelling) else -0.7)

    def _spell(self, spelling: str) -> str:
        """The best Devanagari for a lower-case word that is known to be Indian."""
        if word := ALWAYS_HINDI.get(spelling) or IN_HINDI.get(spelling):
            return word
        # Names are spelt with care, so a poor fit is another word: Saket is not संकेत.
        if (match := self._lexicon.find(spelling)).word and match.cost < 1.5:
            return match.word
        if name := _NAME_ENDING.fullmatch(spelling):
            return self.spell(name[1]) + NAME_ENDINGS[name[2]]
        return self._find_loosely(spelling).word or spell_by_rule(spelling)

    def _read(self, text: str) -> Reading:
        spelling = text.lower()
        if word := ALWAYS_HINDI.get(spelling):
            return Reading(_CERTAIN, word)
        if word := IN_HINDI.get(spelling):
            return Reading(0.0, word)
        if "-" in spelling:
            return self._read_hyphenated(text)
        if not spelling.isalpha():
            return LOAN
        if english := self._english.get(spelling):
            reading = self._read_listed_english(spelling, english)
        else:
            reading = self._read_unlisted(spelling)
        if reading.evidence > _SUGGESTIVE and _NEVER_A_NAME.search(reading.devanagari):
            return Reading(max(reading.evidence, TELLING), reading.devanagari)
        if text == spelling or not reading.devanagari:
            return reading
        # Many names are Hindi words, but they say nothing of the sentence around them.
        return Reading(min(reading.evidence, 0.1), reading.devanagari, name=reading.evidence < 2.8)

    def _read_hyphenated(self, text: str) -> Reading:
        """`kabhi-kabhi` is Hindi, but `to-do` and `pin-code` are not."""
        parts = [self.read(part) for part in text.split("-")]
        evidence = sum(part.evidence for part in parts)
        if evidence > 0 and all(part.devanagari for part in parts):
            return Reading(evidence, "-".join(part.devanagari for part in parts))
        return LOAN

    def _read_listed_english(self, spelling: str, english: float) -> Reading:
        as_loan = min(english, _COMMONEST_LOAN)
        match = NO_MATCH if len(spelling) < 2 or spelling in ALWAYS_ENGLISH else self._lexicon.find(spelling)
        familiar, score = english > _FAMILIAR_ENGLISH, match.score
        if familiar and _VOWEL.search(spelling):
            borrowed = len(spelling) > 4 and _LOAN_SOUND.search(match.word)
            # People spell English exactly, so an odd spelling of Hindi that is also English is English.
            score = 0 if borrowed else score - max(match.cost - 0.5, 0)
        if score <= as_loan + (0.3 if familiar else -0.2):
            return Reading(LOAN.evidence + as_loan - english)
        strongest = _SUGGESTIVE if familiar or score < _EVERYDAY_HINDI else _CERTAIN
        return Reading(min(match.score - english, strongest), match.word)

    def _read_unlisted(self, spelling: str) -> Reading:
        match = self._lexicon.find(spelling)
        if match.score > 2.5:
            return Reading(match.score - _UNLISTED_ENGLISH, match.word)
        indianness = 1.0 if _VERB_ENDING.search(spelling) else self._letters.indianness(spelling)
        if indianness < -0.4:
            # Everyday words run together, as in `krdena`, can look like anything.
            compound = self._lexicon.find_compound(spelling)
            return Reading(1.0, compound.word) if compound.score > 1.8 else LOAN
        return Reading(min(indianness, 1.0), match.word or self.spell(spelling))

    def _find_loosely(self, spelling: str) -> Match:
        for pattern, replacement in _SLIPS:
            if pattern.search(spelling):
                match = self._lexicon.find(pattern.sub(replacement, spelling))
                if match.word and match.cost < 1:
                    return match
        return self._lexicon.find_compound(spelling)
