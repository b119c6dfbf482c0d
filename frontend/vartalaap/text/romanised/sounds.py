"""The sounds of a Devanagari word, in each of the shapes that people give it in Latin letters.

A shape alternates gaps and sounds, one character each, and starts and ends with a gap. A gap says what kind
of `a` stands there, since that is what Latin spellings disagree on most: करना is `-कaर_नĀ`.
"""

import re
from collections.abc import Iterable, Iterator

# Nothing; inside a cluster; a spoken अ; a silent अ; either of those; आ; a final आ; the `a` of `ai` or `au`.
GAPS = "-+a_əAĀæ"
# Single characters for ड़ and ढ़, which Unicode's normal forms write as two.
FLAP, BREATHY_FLAP = "\u095c", "\u095d"
# A final ई, which unlike the others is nearly always typed as `i`.
FINAL_EE = "ī"

_CONSONANT = f"[क-ह{FLAP}{BREATHY_FLAP}]"
_VOWEL = "[aAĀəइ-औ]"
_RESPELLINGS = {"ड़": FLAP, "ढ़": BREATHY_FLAP, "़": "", "ज्ञ": "ग्य", "ृ": "्रि", "ऋ": "रि", "ँ": "ं"}
_VOWEL_SIGNS = str.maketrans(
    dict(zip("अआािीुूेो", "aAAइईउऊएओ", strict=True))
    | {"ै": "æऐ", "ऐ": "æऐ", "ौ": "æऔ", "औ": "æऔ", "्": "", "ः": "ह"}
)

# Ways of typing a word that add, drop or swap a sound: pattern, replacement, cost.
_HABITS = [
    (f"ए(?<={_VOWEL}ए)", "यए", 0.0),  # jayega
    ("(?<=[aAउओ])([इई])", r"य\1", 0.1),  # gayi
    ("ंह", "ंघ", 0.0),  # Singh
    ("ं$", "", 0.7),  # nahi
    ("ं(?=[नम])", "", 0.0),  # maine
    ("ं(?=.)", "", 1.6),  # pahuch
    ("ं(?=[पफबभ])", "म", 0.0),  # sambandh
    ("aह(?=[a_])", "एह", 0.2),  # pehle
    ("([aए]ह)[a_](?=.)", r"\1ए", 0.5),  # sheher, dopaher
    ("^हaम", "हउम", 0.0),  # humara
    ("^शर", "सर", 0.2),  # Srinivas
    ("प_ह", "फ", 0.3),  # dophar
    ("ग_ह", "घ", 0.3),  # jaghon
    ("æऐय", "aयय", 0.3),  # tayyar
    ("च(?=छ)|त(?=थ)|ट(?=ठ)|द(?=ध)|क(?=ख)", "", 0.3),  # achha
    (r"([क-ह])\1", r"\1", 1.1),  # dikat
    ("Aय_", "Aइ", 0.6),  # faida
    ("æऐ", "ए", 0.9),  # kese
    ("æऔ", "ओ", 0.8),  # kon
    (BREATHY_FLAP, "र-ह", 0.5),  # Chandigarh
    (FLAP, "र", 0.8),  # thora
]


def shapes(words: Iterable[str]) -> Iterator[tuple[int, str, float]]:
    """Yield every shape of every word, with the word's position and the cost of typing it that way."""
    found = [(position, sounds, 0.0) for position, sounds in enumerate(_sounds("\n".join(words)).split("\n"))]
    for habit, replacement, cost in _HABITS:
        pattern = re.compile(habit)
        found += [
            (position, pattern.sub(replacement, sounds), so_far + cost)
            for position, sounds, so_far in found
            if pattern.search(sounds)
        ]
    lines = re.sub(f"(?<={_CONSONANT})(?={_CONSONANT})", "+", "\n".join(sounds for _, sounds, _ in found))
    with_gaps = re.sub(f"(?<![{GAPS}])(?![{GAPS}])", "-", re.sub("(?m)ई$", FINAL_EE, lines))
    for (position, _, cost), shape in zip(found, with_gaps.split("\n"), strict=True):
        if len(shape) % 2:  # The rest have two `a` sounds in a row, which Latin letters cannot show.
            yield position, shape, cost


def _sounds(lines: str) -> str:
    """Write out every vowel, one word to a line: a whole list at once is several times faster."""
    for letters, respelt in _RESPELLINGS.items():
        lines = lines.replace(letters, respelt)
    lines = re.sub(f"(?<={_CONSONANT})(?![ा-्])", "a", lines).translate(_VOWEL_SIGNS)
    lines = re.sub("(?m)A(?=ं?$)", "Ā", lines)
    lines = re.sub(f"(?m)a$(?<={_CONSONANT}[यरवण]a)", "ə", lines)
    lines = re.sub("(?m)a$(?<=..a)", "_", lines)
    # Hindi drops an अ between two single consonants that have vowels beyond them, from the right.
    medial = f"({_VOWEL}æ?{_CONSONANT})a(?={_CONSONANT}ं?{_VOWEL})"
    return re.sub(medial, r"\1_", lines[::-1])[::-1]
