"""Pieces that the normaliser's regular expressions share."""

import re
from collections.abc import Iterable

LATIN = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
# Letters and their signs; the danda and the digits are left out.
DEVANAGARI = "\u0900-\u0963\u0972-\u097f"
LETTER = f"[{LATIN}{DEVANAGARI}]"
WORD_END = f"(?!{LETTER})"
# A Devanagari word may touch a number or a code without being a part of it.
TOKEN_END = rf"(?![{LATIN}\d])"

WEEKDAY = "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday"
# An abbreviation's dot, matched only where the sentence goes on. Elsewhere it stays, as the full stop.
ABBREVIATION_DOT = (
    rf"(?:\.(?=[,;:)/-]| ?[\d₹$#]| [a-z(&]| (?:{WEEKDAY}|[A-Z][SD]?T)\b"
    rf"| (?:है|हैं|का|की|के|को|से|में|पर|तक|ने|और|या|दूर){WORD_END}))?"
)


def any_of(forms: Iterable[str]) -> str:
    """A pattern for any of these literal forms, which prefers the longest."""
    ordered = sorted(forms, key=lambda form: (-len(form), form))
    return f"(?:{'|'.join(map(re.escape, ordered))})"
