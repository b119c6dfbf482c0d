"""Spell a word in Devanagari from its letters alone."""

import re

from vartalaap.text.romanised.exceptions import table

_CONSONANTS = table("""
    क=k,c,ck,q,qu ख=kh ग=g घ=gh च=ch छ=chh च्च=cch,chch च्छ=cchh ज=j झ=jh ज़=z त=t थ=th द=d ध=dh न=n प=p फ=ph
    फ़=f ब=b भ=bh म=m य=y र=r ल=l,zh व=v,w श=sh स=s ह=h क्स=x क्ष=ksh ट्ट=tt ड्ड=dd द्ध=ddh ष्ट=sht ष्ण=shn
    त्त=tth,thth श्र=sr,shr
""")
# Each vowel's own letter, then its sign after a consonant.
_VOWELS = table("अ=a आा=aa इि=i ईी=ee,ii उु=u ऊू=oo,uu एे=e,ei ऐै=ai ओो=o औौ=au,ou")

# Latin spelling leaves these things unsaid, and each rule writes in the likelier reading.
_GUESSES = {
    "(?<=[^aeiou])[iy]$": "ee",
    "(?<=[^aeiou])u$": "oo",
    "ey$": "e",
    "(?<=[^aeiou])e(?=r[^aeiou])": "a",  # Verma, Banerjee
    "(?<=[^aeiou])i(?=a)": "iy",
    "ow(?![aeiou])": "au",
    "^th(?=[iou]|r)": "t",  # The south's `th` is plain त.
    "(?<=[aeiourn])th(?=[aiuy])": "t",
    "(?<=[^a])a(?=[nrl]i$|o|y[aei]|i[ye]|ba+d$|nath)": "aa",
    "(?<=[vw])a(?=l[ae]?$|d$|m[iy]$|s$|di$)": "aa",
    "(?<=ab)a(?=d$)|(?<=an)a(?=th)|(?<=r)a(?=[jm]$)": "aa",
    "(?<=[^a])a$": "aa",
}
_GUESS = re.compile("|".join(f"({pattern})" for pattern in _GUESSES))
_GUESSED = dict(enumerate(_GUESSES.values(), 1))


def _any_of(letters: dict[str, str]) -> str:
    return "|".join(sorted(letters, key=len, reverse=True))


_NASAL = "n(?=[kgjdts]|ch)|m(?=[pb])|(?<=ei|oo)n$"
_SYLLABLE = re.compile(f"(?=.)({_any_of(_CONSONANTS)})?(?:({_any_of(_VOWELS)})({_NASAL})?)?")


def spell_by_rule(spelling: str) -> str:
    """Devanagari for any string of the letters a to z."""
    spelling = _GUESS.sub(lambda found: _GUESSED[found.lastindex or 0], spelling)
    return "".join([_syllable(*found) for found in _SYLLABLE.findall(spelling)]).removesuffix("्")


def _syllable(consonant: str, vowel: str, nasal: str) -> str:
    if not vowel:
        return _CONSONANTS[consonant] + "्"
    letters = _CONSONANTS[consonant] + _VOWELS[vowel][1:] if consonant else _VOWELS[vowel][0]
    return letters + "ं" if nasal else letters


def as_name(spelling: str, devanagari: str) -> str:
    """Names keep a final `a` that words drop: Divya is दिव्या, though `divya` is दिव्य."""
    return devanagari + "ा" if spelling.endswith("a") and "क" <= devanagari[-1:] <= "ह" else devanagari
