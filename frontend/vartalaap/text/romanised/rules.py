"""Spell a word in Devanagari from its letters alone."""

import re

_CONSONANTS = dict(
    entry.split("=")
    for entry in """k=क kh=ख g=ग gh=घ ch=च chh=छ cch=च्च cchh=च्छ chch=च्च j=ज jh=झ t=त th=थ d=द dh=ध n=न p=प
    ph=फ f=फ़ b=ब bh=भ m=म y=य r=र l=ल v=व w=व sh=श s=स h=ह z=ज़ zh=ल c=क ck=क q=क x=क्स ksh=क्ष tt=ट्ट
    dd=ड्ड ddh=द्ध sht=ष्ट shn=ष्ण""".split()
)
# Each vowel's own letter, then its sign after a consonant.
_VOWELS = dict(
    entry.split("=")
    for entry in """a=अ aa=आा i=इि ee=ईी ii=ईी u=उु oo=ऊू uu=ऊू e=एे ei=एे ai=ऐै o=ओो au=औौ ou=औौ""".split()
)
# Latin spelling leaves these things unsaid, and each rule writes in the likelier reading.
_GUESSES = [
    (r"(?<=[^aeiou])y$|(?<![aeiou])i$", "ee"),
    (r"ey$", "e"),
    (r"(?<!a)a?ai$", "aaee"),
    (r"(?<!a)a$|(?<!a)a(?=[nrl]i$|[nrl]ee$|o|bad$)|(?<=ab)a(?=d$)|(?<=[vw])a(?=l[ae]?$)", "aa"),
    (r"(?<![aeiou])u$", "oo"),
]
_GUESS = re.compile("|".join(f"({pattern})" for pattern, _ in _GUESSES))


def _any_of(letters: dict[str, str]) -> str:
    return "|".join(sorted(letters, key=len, reverse=True))


_NASAL = "n(?=[kgjdt]|ch|s)|m(?=[pb])|(?<=[eo])n$|(?<=ei)n$"
_SYLLABLE = re.compile(f"(?=[a-z])({_any_of(_CONSONANTS)})?(?:({_any_of(_VOWELS)})({_NASAL})?)?")


def spell_by_rule(spelling: str) -> str:
    """Devanagari for any string of the letters a to z."""
    spelling = _GUESS.sub(lambda found: _GUESSES[(found.lastindex or 1) - 1][1], spelling)
    return "".join(_syllable(*found) for found in _SYLLABLE.findall(spelling)).removesuffix("्")


def _syllable(consonant: str, vowel: str, nasal: str) -> str:
    if not vowel:
        return _CONSONANTS[consonant] + "्"
    letters = _CONSONANTS[consonant] + _VOWELS[vowel][1:] if consonant else _VOWELS[vowel][0]
    return letters + "ं" if nasal else letters
