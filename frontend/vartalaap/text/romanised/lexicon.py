"""Find the Hindi word that a Latin spelling stands for.

Words are filed under a key that ignores what spellings disagree on: the letter `a`, vowel length, aspiration
and retroflexion. The few words under a key then compete on frequency and on how well they fit the letters.
"""

import re
from collections import defaultdict
from operator import getitem
from typing import NamedTuple

from vartalaap.text.romanised.sounds import BREATHY_FLAP, FINAL_EE, FLAP, GAPS, shapes

_IMPOSSIBLE = 9.0
# A word that fits worse than this is less likely than one the lexicon lacks.
_LOWEST_SCORE = 1.5
_COMPOUND_COST = 9.2

# What each run of `a` costs in each kind of gap.
_GAP_COSTS = {
    "": {"-": 0, "+": 0, "_": 0, "ə": 0.3, "a": 1.2, "A": 2.8, "Ā": 4},
    "a": {"a": 0, "ə": 0, "æ": 0, "Ā": 0, "A": 0.4, "_": 2.2, "+": 2.0},
    "aa": {"A": 0, "Ā": 0.2, "a": 2.5, "æ": 2.5},
}
# For each letter of the key, the ways to type it and what each costs for each sound.
_SOUND_COSTS: dict[str, dict[str, dict[str, float]]] = {
    "k": {"k": {"क": 0, "ख": 2}, "kh": {"ख": 0, "क": 2.5}, "q": {"क": 0.3}},
    "g": {"g": {"ग": 0, "घ": 2}, "gh": {"घ": 0, "ग": 1.5}},
    "c": {"ch": {"च": 0, "छ": 0.4}, "chh": {"छ": 0, "च": 2}, "c": {"च": 0}},
    "j": {"j": {"ज": 0, "झ": 1.5}, "jh": {"झ": 0, "ज": 2.5}, "z": {"ज": 0.2, "झ": 2.5}},
    "t": {"t": {"त": 0, "ट": 0, "थ": 2.2, "ठ": 1.8}, "th": {"थ": 0, "ठ": 0, "त": 2, "ट": 2.5}},
    "d": {
        "d": {"द": 0, "ड": 0, FLAP: 0, "ध": 2, "ढ": 1.5, BREATHY_FLAP: 1.2},
        "dh": {"ध": 0, "ढ": 0, BREATHY_FLAP: 0, FLAP: 1.8, "द": 2.2},
    },
    "n": {"n": {"न": 0, "ण": 0, "ं": 0, "ञ": 0, "ङ": 0}},
    "p": {"p": {"प": 0}},
    "f": {"ph": {"फ": 0}, "f": {"फ": 0}},
    "b": {"b": {"ब": 0, "भ": 2}, "bh": {"भ": 0, "ब": 2.5}},
    "m": {"m": {"म": 0}},
    "y": {"y": {"य": 0}},
    "r": {"r": {"र": 0}},
    "l": {"l": {"ल": 0, "ळ": 0}},
    "v": {"v": {"व": 0}, "w": {"व": 0}},
    "s": {"s": {"स": 0, "श": 1.3, "ष": 1.3}, "sh": {"श": 0, "ष": 0, "स": 2}},
    "h": {"h": {"ह": 0}},
    "i": {
        "i": {"इ": 0, "ई": 0.25, FINAL_EE: 0, "ऐ": 0},
        "ee": {"ई": 0.3, FINAL_EE: 0.5, "इ": 1.5},
        "ii": {"ई": 0.5, FINAL_EE: 0.5},
    },
    "u": {"u": {"उ": 0, "ऊ": 0.1, "औ": 0}, "oo": {"ऊ": 0.1, "उ": 1.5}, "uu": {"ऊ": 0.5}},
    "e": {"e": {"ए": 0}, "ei": {"ए": 0.1}},
    "o": {"o": {"ओ": 0}, "ou": {"ओ": 0.5}},
}

_KEY_OF_LETTERS = {letters: key for key, ways in _SOUND_COSTS.items() for letters in ways}
_KEY_OF_SOUND = str.maketrans(
    {sound: key for key, ways in _SOUND_COSTS.items() for costs in ways.values() for sound in costs}
    | dict.fromkeys(GAPS, "")
)
_COSTS = {
    letters: dict.fromkeys(map(chr, _KEY_OF_SOUND), _IMPOSSIBLE) | costs
    for ways in (_GAP_COSTS, *_SOUND_COSTS.values())
    for letters, costs in ways.items()
}
_USUAL_LETTERS = {chr(code): min(_COSTS, key=lambda way: _COSTS[way][chr(code)]) for code in _KEY_OF_SOUND}
# How chat, official names and the south each lean.
_STYLES = [
    {"ई": "ee", "ऊ": "oo", "व": "w", "फ": "f", "ज": "z"},
    {"A": "a", "छ": "ch"},
    {"A": "a", "_": "a", "त": "th", "ई": "ee"},
]
# A bare `c` is Hindi only as the first half of `cch`.
_SOUND = re.compile("(chh?|c(?=ch)|[kgjtdpbs]h|e[ei]|o[ou]|ii|uu|[bd-wyz])")


class Match(NamedTuple):
    word: str
    # The word's frequency less `cost`, which is how unusual a way of spelling it this is.
    score: float
    cost: float


NO_MATCH = Match("", 0.0, 0.0)


class Lexicon:
    def __init__(self, frequencies: dict[str, float]) -> None:
        self._frequencies = frequencies
        words = list(frequencies)
        entries = [(frequencies[words[at]] - cost, shape, words[at]) for at, shape, cost in shapes(words)]
        entries.sort(reverse=True)
        keys = "\n".join(shape for _, shape, _ in entries).translate(_KEY_OF_SOUND).split("\n")
        self._entries: dict[str, list[tuple[float, str, str]]] = defaultdict(list)
        for key, entry in zip(keys, entries, strict=True):
            self._entries[key].append(entry)

    def find(self, spelling: str) -> Match:
        """The likeliest word for a lower-case spelling, or `NO_MATCH`."""
        pieces = _SOUND.split(spelling.replace("x", "ksh"))
        entries = self._entries.get("".join(map(_KEY_OF_LETTERS.__getitem__, pieces[1::2])))
        if not entries or not _GAP_COSTS.keys() >= set(pieces[::2]):
            return NO_MATCH
        costs = [_COSTS[piece] for piece in pieces]
        best_word, best_score = "", _LOWEST_SCORE
        for ceiling, shape, word in entries:
            if ceiling <= best_score:
                break
            if (score := ceiling - sum(map(getitem, costs, shape))) > best_score:
                best_word, best_score = word, score
        if not best_word:
            return NO_MATCH
        return Match(
            _with_typed_nuktas(best_word, spelling), best_score, self._frequencies[best_word] - best_score
        )

    def find_compound(self, spelling: str) -> Match:
        """Two words typed as one, such as `hogaya` or `Jayanagar`, or `NO_MATCH`."""
        pieces = _SOUND.split(spelling)
        key = "".join(map(_KEY_OF_LETTERS.__getitem__, pieces[1::2]))
        best = NO_MATCH
        for at in range(2, len(key) - 1):
            if key[at] not in "iueo" and key[:at] in self._entries and key[at:] in self._entries:
                head = self.find("".join(pieces[: 2 * at + 1]))
                tail = self.find("".join(pieces[2 * at + 1 :])) if _fits_well(head) else NO_MATCH
                score = head.score + tail.score - _COMPOUND_COST
                if _fits_well(tail) and score > best.score:
                    best = Match(head.word + tail.word, score, head.cost + tail.cost)
        return best

    def usual_spellings(self) -> str:
        """Every word in plain Latin letters, in several styles, with spaces between."""
        lines = " ".join(entries[0][1] for entries in self._entries.values())
        return " ".join(lines.translate(str.maketrans(_USUAL_LETTERS | style)) for style in _STYLES)


def _fits_well(match: Match) -> bool:
    """Spelt as usual, or so common that it may be abridged, as `kr` is."""
    return match is not NO_MATCH and (match.cost < 0.65 or match.score > 5.5)


def _with_typed_nuktas(word: str, spelling: str) -> str:
    """Print often leaves the dot off ज़ and फ़; a typed `z` or `f` shows that it is spoken."""
    if "z" in spelling and "j" not in spelling:
        word = re.sub("ज(?!़)", "ज़", word)
    if "f" in spelling:
        word = re.sub("फ(?!़)", "फ़", word)
    return word
