"""How one amount is written, with its currency, scale and unit, and how it is said."""

import re
from typing import NamedTuple

from vartalaap.text.normalise.patterns import ABBREVIATION_DOT, DEVANAGARI, WORD_END, any_of
from vartalaap.text.normalise.place import Place, word_set
from vartalaap.text.normalise.recognisers import cues, units
from vartalaap.text.normalise.speakers import Speaker
from vartalaap.text.normalise.things import Currency, Noun, Number

FIRST_CHARACTERS = r"\d.₹$€£¥RrIiUuEeGgJjAaCcSsर"
# Commas count only where they group in the Indian or the Western way.
NUMBER = r"(?:(?:[1-9]\d{0,2}(?:,\d{2,3}){0,7},\d{3}(?!\d)|\d++)(?:\.\d++)?+|(?<![\w.,)])\.\d++)"
SIGN = rf"(?:(?!(?ai:re)(?!\.? ?1\b))(?ai:{any_of(units.CURRENCY_SIGNS)})(?:(?<=[₹$€£¥])|{WORD_END}))"
UNIT = (
    rf"(?:%|(?![A-Z]{{2}} (?ai:{any_of(cues.STREETS)})\b|(?<= )W\.? (?:\d|[A-Z][a-z]))"  # MG Road, W. Elm St
    rf"(?:(?ai:{any_of(units.UNITS)})|{any_of(units.LETTER_UNITS)}){WORD_END}(?!'|\d(?!\d?[ms])))"
)
SCALE_WORD = rf"(?ai:{any_of(units.SCALE_WORDS)}){WORD_END}"
CURRENCY_WORD = rf"(?ai:{any_of(units.CURRENCY_WORDS)}){WORD_END}"

_LATIN_DOT = rf"(?:(?<=[a-z]){ABBREVIATION_DOT})?"
_DOT = rf"(?:(?<=[{DEVANAGARI}])\.(?= ?\S)|{_LATIN_DOT})"
_IN_LAKHS = word_set("""
    loan loans cover coverage salary income budget insured assured insurance ctc rupees earn earns invest
    investment fd deposit turnover लोन राशि रुपये बीमा सैलरी
""")
_BEFORE_SUMS = cues.VALUES | cues.PAID
_IN_LITERS = word_set("""
    water oil milk petrol diesel fuel fluid fluids oxygen bottle tank can jar capacity geyser fridge engine
    पानी तेल दूध पेट्रोल डीज़ल बोतल टंकी pani paani tel doodh
""")
_IN_MINUTES = word_set("eta arrives arrive arriving wait waiting late ago delay delayed expires ready")
_MONEY_BEFORE = re.compile(r"(?:[₹$]|\b(?ai:rs|inr)\.?) ?[\d.,]+ ?\w{0,5} ?(?:-|to|or|and|से|या) ?$")


def amount_pattern(n: int) -> str:
    """The names of its groups end in `n`, so that a range can hold two."""
    # The hyphen of Rs-500 is no minus, and the dot of Rs.50 or ₹.500 no decimal point, but that of ₹.50 is.
    gap = (
        rf"(?:(?<=[a-zR])-|(?<=[$€£]) ?(?=\.\d)|(?<=₹) ?(?=\.\d\d?(?![.,]?\d|/-))"
        rf"|[.:]?(?: ?[.:])? ?(?:₹ ?|\$)?(?P<minus{n}>-)?)"
    )
    # Without a currency, a lone m or l is a unit, and "4 K" is not four thousand.
    letter = rf"(?(sign{n})(?: ?(?:[kKLMB]|LPA|lpa|MM)|[lmb])|(?: ?k|[KLM]))(?!-[A-Z]|[\w'&]| size| grade)"
    return (
        rf"(?:(?P<sign{n}>{SIGN}){gap})?(?P<number{n}>{NUMBER})"
        rf"(?:(?P<scale{n}>[ -]?(?:{SCALE_WORD}|(?ai:lacs?|crs?|mn|bn)\b)|{letter}){_LATIN_DOT})?"
        rf"(?: ?(?P<dash{n}>/[-=](?!\d)))?"
        rf"(?: ?(?:(?P<word{n}>{CURRENCY_WORD})|(?P<late_sign{n}>{SIGN})(?!\.? ?\d){_DOT})(?:/-)?"
        rf"|(?(sign{n})|[ -]?(?P<unit{n}>{UNIT}){_DOT}))?"
    )


class Amount(NamedTuple):
    number: Number
    negative: bool
    scale: Noun | None
    currency: Currency | None
    unit: Noun | None
    yearly: bool

    @classmethod
    def parse(cls, found: re.Match[str], n: int) -> "Amount":
        scale, unit, currency = found[f"scale{n}"] or "", found[f"unit{n}"] or "", _currency(found, n)
        number, negative = Number.parse(found[f"number{n}"]), bool(found[f"minus{n}"])
        place = Place(found.string, found.start(f"number{n}"), found.end())
        if not currency and "L" in (scale, unit) and not (scale and unit):
            scale, unit = ("L", "") if _is_in_lakhs(place) else ("", "L")
        if unit == "m" and number.size < 100 and _is_in_minutes(place):
            unit = "min"
        scale = scale.strip(" -").lower()
        return cls(
            number, negative, units.SCALES.get(scale), currency, units.unit_named(unit), scale == "lpa"
        )

    def said_by(self, say: Speaker, place: Place) -> str:
        number, negative, scale, currency, unit, yearly = self
        if scale:
            noun = currency.main if currency else unit
            said = say.scaled(number, say.choose(scale.one, scale.hindi))
            said += f" {say.noun(noun, False, place)}" if noun else ""
        elif currency:
            said = say.money(number, currency, place)
        else:
            said = say.measure(number, unit, place) if unit else say.number(number)
        return f"{say.minus if negative else ''} {said} {'per annum' if yearly else ''}"


def _is_in_lakhs(place: Place) -> bool:
    """Tells "a loan of 5L" and "costs 45L" from "5L of oil"."""
    before, after = place.sentence_before(60), place.after(40)
    if not _IN_LITERS.isdisjoint(before[:2] + after[:2]):
        return False
    if _MONEY_BEFORE.search(place.text_before(24)) or not _IN_LAKHS.isdisjoint(before + after):
        return True
    is_measured = place.previous_word in ("for", "of") or place.next_word == "of"
    return not _BEFORE_SUMS.isdisjoint(before[:2]) and not is_measured


def _is_in_minutes(place: Place) -> bool:
    """As in "2h 30m" and "ETA 5m"."""
    is_timed = place.is_near(_IN_MINUTES, 3, 1) and place.next_word not in ("from", "ahead")
    return is_timed or bool(re.search(r"\dh ?$", place.text_before(3)))


def _currency(found: re.Match[str], n: int) -> Currency | None:
    if sign := found[f"sign{n}"] or found[f"late_sign{n}"]:
        return units.CURRENCY_SIGNS[sign.lower()]
    if word := found[f"word{n}"]:
        currency = units.CURRENCY_WORDS[word.lower()]
        return currency._replace(main=Noun(word, word, word)) if word in units.KEPT_AS_WRITTEN else currency
    return units.RUPEE if found[f"dash{n}"] else None
