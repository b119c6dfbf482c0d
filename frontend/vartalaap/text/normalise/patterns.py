"""Pieces that the normaliser's regular expressions share."""

import re
from collections.abc import Iterable
from itertools import groupby

LATIN = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
# Letters and their signs; the danda and the digits are left out.
DEVANAGARI = "\u0900-\u0963\u0972-\u097f"
LETTER = f"[{LATIN}{DEVANAGARI}]"
# A Devanagari word starts with a letter: a vowel sign with nothing to sit on is no word.
_DEVANAGARI_PART = f"[\u0904-\u0939\u0960\u0961\u0972-\u097f][{DEVANAGARI}]*"
WORD = f"[{LATIN}]+(?:['-][{LATIN}]+)*|{_DEVANAGARI_PART}(?:-{_DEVANAGARI_PART})*"
FRACTIONS = "¼-¾⅐-⅞"
# A change of script ends a word, too.
WORD_END = f"(?!(?<=[{LATIN}])[{LATIN}]|(?<![{LATIN}])[{DEVANAGARI}])"
# A Devanagari word may touch a number or a code without being a part of it.
TOKEN_END = rf"(?![{LATIN}\d])"

WEEKDAY = "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday"
# An abbreviation's dot, matched only where the sentence goes on. Elsewhere it stays, as the full stop.
ABBREVIATION_DOT = (
    rf"(?:\.(?=[,;:)/-]| [a-z(&]| (?:{WEEKDAY}|[ECMP][SD]?T|IST|GMT|UTC)\b"
    rf"| (?:है|हैं|का|की|के|को|से|में|पर|तक|ने|और|या|दूर){WORD_END}))?"
)


def listed(words: str) -> list[str]:
    return words.split()


def any_of(forms: Iterable[str]) -> str:
    """A pattern for any of these literal forms, which prefers the longest."""
    # Branching on the first character spares the engine most of a long list.
    ordered = sorted(forms, key=lambda form: (form[0], -len(form), form))
    branches = (
        f"{re.escape(first)}(?:{'|'.join(re.escape(form[1:]) for form in group)})"
        for first, group in groupby(ordered, key=lambda form: form[0])
    )
    return f"(?:{'|'.join(branches)})"
