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
    loan cover salary income limit budget amount insured ctc balance rupees लोन राशि रुपये
""")


def amount_pattern(n: int) -> str:
    """The names of its groups end in `n`, so that a range can hold two."""
    # The hyphen of Rs-500 is no minus, and the dot of Rs.50 no decimal point, though that of $.50 is.
    gap = rf"(?:(?<=[a-zR])-|(?<=[$€£])(?=\.\d)|[.:]?(?: ?[.:])? ?(?:₹ ?|\$)?(?P<minus{n}>-)?)"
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
        if scale == "L" and not currency and not Place.of(found).is_near(_IN_LAKHS, 5, 3):
            scale, unit = "", "L"
        if unit == "m" and re.search(r"\dh ?$", Place.of(found).text_before(3)):  # 2h 30m
            unit = "min"
        scale = scale.strip(" -").lower()
        number, negative = Number.parse(found[f"number{n}"]), bool(found[f"minus{n}"])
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


def _currency(found: re.Match[str], n: int) -> Currency | None:
    if sign := found[f"sign{n}"] or found[f"late_sign{n}"]:
        return units.CURRENCY_SIGNS[sign.lower()]
    if word := found[f"word{n}"]:
        currency = units.CURRENCY_WORDS[word.lower()]
        return currency._replace(main=Noun(word, word, word)) if word in units.KEPT_AS_WRITTEN else currency
    return units.RUPEE if found[f"dash{n}"] else None
