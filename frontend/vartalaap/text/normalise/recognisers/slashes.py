"""What a slash can mean outside a date: a fraction, a score, a rate or a choice."""

import re
import unicodedata
from math import gcd

from vartalaap.text.normalise.patterns import (
    DEVANAGARI,
    FRACTIONS,
    LATIN,
    LETTER,
    TOKEN_END,
    WORD_END,
    any_of,
)
from vartalaap.text.normalise.place import Place, fold, word_set
from vartalaap.text.normalise.recognisers import cues, units
from vartalaap.text.normalise.recognisers.amounts import UNIT
from vartalaap.text.normalise.recognisers.grammar import counts_something
from vartalaap.text.normalise.recognisers.numbers import round_the_clock
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import Speaker
from vartalaap.text.normalise.things import Number

_PRESSURE = word_set("bp pressure vision बीपी प्रेशर रक्तचाप mmhg")
_ADDRESSES = cues.DOORS | cues.NUMBER | word_set("address पता")
_PERIODS = word_set("""
    second minute hour day night week month quarter year annum person head user unit piece litre liter share
    मिनट घंटा दिन रात हफ़्ता सप्ताह माह महीना महीने साल वर्ष व्यक्ति किलो लीटर यूनिट din mahina mahine saal
""")
_AMOUNT_BEFORE = re.compile(r"\d ?[^\s\d]{0,8} ?$")


@rule(
    r"\d",
    rf"(?:(?P<whole>[1-9]\d{{0,2}})[ -])?(?P<above>[1-9]\d?)/(?P<below>[2-9]|1[06])(?:(?:th|rd)s?\b)?"
    rf"(?![\d/]|[.,]\d)(?: ?(?P<unit>{UNIT}))?{TOKEN_END}",
)
def fraction(found: re.Match[str], say: Speaker) -> str | None:
    above, below, place = int(found["above"]), int(found["below"]), Place.of(found)
    if (
        above >= below
        or gcd(above, below) > 1
        or place.is_near(cues.SCORES, 4, 2)
        or place.follows(_ADDRESSES, 1)
        or _is_share(below, place)
    ):
        return None
    return _say_fraction(found, above, below, say)


@rule(rf"\d{FRACTIONS}", rf"(?:(?P<whole>\d{{1,3}}) ?)?(?P<sign>[{FRACTIONS}])(?: ?(?P<unit>{UNIT}))?")
def fraction_sign(found: re.Match[str], say: Speaker) -> str:
    above, below = unicodedata.normalize("NFKC", found["sign"]).split("⁄")
    return _say_fraction(found, int(above), int(below), say)


def _say_fraction(found: re.Match[str], above: int, below: int, say: Speaker) -> str:
    whole, place = int(found["whole"] or 0), Place.of(found)
    said = say.fraction(whole, above, below, place)
    unit = units.unit_named(found["unit"] or "")
    return f"{said} {say.noun(unit, not whole, place)}" if unit else said


@rule(r"\d", rf"\d{{1,12}}+(?:\.\d\d?)?(?:/\d{{1,12}}+){{1,6}}(?![.,]\d)(?: ?(?P<unit>{UNIT}))?{TOKEN_END}")
def slashed(found: re.Match[str], say: Speaker) -> str:
    """A score, a blood pressure, a house number or a reference."""
    place = Place.of(found)
    parts = found[0].removesuffix(found["unit"] or "").strip().split("/")
    if parts == ["24", "7"]:
        return round_the_clock(say)
    unit = units.unit_named(found["unit"] or "")
    named = say.noun(unit, False, place) if unit else ""
    if len(parts) > 2 or any(len(part) > 4 and part.isdigit() for part in parts):
        return f"{' slash '.join(_say_part(part, say, is_code=True) for part in parts)} {named}"
    above, below = (_say_part(part, say, is_code=part[0] == "0") for part in parts)
    if len(parts[0]) > 1 and (place.is_near(_PRESSURE, 4, 2) or unit == units.UNITS["mmhg"]):
        return f"{above} {say.choose('over', 'बटा')} {below} {named}"
    is_usual_scale = parts[1] in ("5", "10", "100") and not place.follows(_ADDRESSES, 2)
    is_score = is_usual_scale or place.is_near(cues.SCORES, 4, 2) or _is_share(int(parts[1]), place)
    if float(parts[0]) <= float(parts[1]) and is_score:
        above = say.number(Number.parse(parts[0]))
        return say.choose(f"{above} out of {below}", f"{below} में से {above}") + f" {named}"
    return f"{above} {'slash' if say.american else say.choose('by', 'बटा')} {below} {named}"


def _is_share(below: int, place: Place) -> bool:
    """Tells "3/5 payments" and "EMI 3/12" from "3/4 cups" and "2/3 days"."""
    is_counted = counts_something(place) and place.next_word not in cues.COUNTED
    return (is_counted and below not in cues.DENOMINATORS) or place.follows(cues.INSTALMENTS, 1)


def _say_part(part: str, say: Speaker, is_code: bool) -> str:
    return say.code(part) if is_code and part.isdigit() else say.number(Number.parse(part))


@rule("/", rf"/ ?(?:(?P<unit>{UNIT})|(?P<word>(?P<latin>[{LATIN}]+)|[{DEVANAGARI}]+))")
def per(found: re.Match[str], say: Speaker) -> str | None:
    place = Place.of(found)
    after_amount = _AMOUNT_BEFORE.search(place.text_before(12))
    if unit := units.unit_named(found["unit"] or ""):
        is_rate = after_amount or len(found["unit"]) > 1
        return say.choose(f"per {unit.one}", f"प्रति {unit.hindi_one or unit.hindi}") if is_rate else None
    word = found["word"]
    after_sum = after_amount and word.islower() and after_amount[0].strip().isdigit()
    is_period = fold(word) in _PERIODS and (after_amount or place.previous_word.endswith("s"))
    if not (after_sum or is_period):
        return None
    return f"per {word}" if found["latin"] else f"प्रति {word}"


@rule("/", rf"/(?= ?\d{{1,3}} ?(?:{UNIT}|(?ai:{any_of(cues.COUNTED)}){WORD_END}))")
def per_several(found: re.Match[str], say: Speaker) -> str:
    """5mg/5ml and ₹299/28 days."""
    return say.choose("per", "प्रति")


@rule("/", rf"(?:(?<={LETTER})|(?<={LETTER} ))/(?= ?{LETTER})(?!or\b)")
def alternative(found: re.Match[str], say: Speaker) -> str:
    nearby = found.string[max(found.start() - 2, 0) : found.end() + 2]
    return "या" if re.search(f"[{DEVANAGARI}]", nearby) else "or"
