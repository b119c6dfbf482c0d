"""Money, percentages and measures, alone and in ranges."""

import re
from typing import NamedTuple

from vartalaap.text.normalise.patterns import ABBREVIATION_DOT, DEVANAGARI, LATIN, WORD_END, any_of
from vartalaap.text.normalise.place import Place, word_set
from vartalaap.text.normalise.recognisers import cues, units
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import Speaker
from vartalaap.text.normalise.things import Currency, Noun, Number

# Commas count only where they group in the Indian or the Western way.
NUMBER = r"(?:(?:[1-9]\d{0,2}(?:,\d{2,3}){0,7},\d{3}(?!\d)|\d++)(?:\.\d++)?+|(?<![\w.,)])\.\d++)"
SIGN = rf"(?:[₹$€£¥]|(?ai:us\$|(?:rs|inr|usd|eur|gbp|jpy|aed|cad|aud|sgd)(?![a-z]))|Re(?=\.? ?1\b)|र[ुू]{WORD_END})"
UNIT = (
    rf"(?:%|(?![A-Z]{{2}} (?ai:{any_of(cues.STREETS)})\b|(?<= )W\.? (?:\d|[A-Z][a-z]))"  # MG Road, W. Elm St
    rf"(?:(?ai:{any_of(units.UNITS)})|{any_of(units.LETTER_UNITS)}){WORD_END}(?!'|\d(?!\d?[ms])))"
)
_FIRST = r"\d.₹$€£¥RrIiUuEeGgJjAaCcSsर"
_SCALE_WORD = rf"(?ai:{any_of(units.SCALE_WORDS)}){WORD_END}"
_CURRENCY_WORD = rf"(?ai:{any_of(units.CURRENCY_WORDS)}){WORD_END}"
_DOT = rf"(?:(?<=[{DEVANAGARI}])\.(?= ?\S)|(?<=[a-z]){ABBREVIATION_DOT})?"

_CARATS = word_set("tv video display resolution screen monitor uhd hdr ultra run race gold सोना सोने")
_IN_LAKHS = word_set("loan cover salary income limit budget amount insured ctc balance rupees लोन राशि रुपये")
_BALANCE = word_set("bal balance बैलेंस")
_RANGE_WORDS = "to|and|or|से|या|se|ya"


def _term(n: int) -> str:
    """One amount with all that is written around it. The group names end in `n`."""
    return (
        rf"(?:(?P<sign{n}>{SIGN})(?:(?<=[a-zR])-|(?<=[$€£])(?=\.\d)|[.:]?(?: ?[.:])? ?(?:₹ ?|\$)?(?P<minus{n}>-)?))?"
        rf"(?P<number{n}>{NUMBER})"
        # Without a currency, a lone m or l is a unit, and "4 K" is not four thousand.
        rf"(?:(?P<scale{n}>[ -]?(?:{_SCALE_WORD}|(?ai:lacs?|crs?|mn|bn)\b)"
        rf"|(?(sign{n})(?: ?(?:[kKLMB]|LPA|lpa|MM)|[lmb])|(?: ?k|[KLM]))(?!-[A-Z](?![sS])|[\w'&]| (?:size|grade))){_DOT})?"
        rf"(?: ?(?P<dash{n}>/[-=](?!\d)))?"
        rf"(?: ?(?P<word{n}>{_CURRENCY_WORD}|{SIGN}(?!\.? ?\d)){_DOT}(?:/-)?"
        rf"|(?(sign{n})|[ -]?(?P<unit{n}>{UNIT}){_DOT}))?"
    )


class _Quantity(NamedTuple):
    number: Number
    negative: bool
    scale: Noun | None
    currency: Currency | None
    unit: Noun | None

    @property
    def kind(self) -> Currency | Noun | None:
        return self.currency or self.unit


def _parse(found: re.Match[str], n: int) -> _Quantity:
    sign, scale, word, unit = (found[f"{name}{n}"] or "" for name in ("sign", "scale", "word", "unit"))
    written = (sign or word).lower()
    currency = units.CURRENCY_SIGNS.get(written) or units.CURRENCY_WORDS.get(written)
    if found[f"dash{n}"]:
        currency = currency or units.RUPEE
    if scale == "L" and not currency and not _is_about_money(Place.of(found)):
        scale, unit = "", "L"
    if unit == "m" and re.search(r"\dh ?$", found.string[max(found.start() - 3, 0) : found.start()]):
        unit = "min"
    return _Quantity(
        Number.parse(found[f"number{n}"]),
        bool(found[f"minus{n}"]),
        units.SCALES.get(scale.strip(" -").lower()),
        currency,
        units.unit_named(unit),
    )


def _is_about_money(place: Place) -> bool:
    """Whether 5L is five lakh rather than five litres."""
    return place.follows(_IN_LAKHS, 5) or not _IN_LAKHS.isdisjoint(place.after()[:3])


def _say(quantity: _Quantity, say: Speaker, place: Place) -> str:
    number, negative, scale, currency, unit = quantity
    noun = currency.main if currency else unit
    if scale:
        said = say.scaled(number, say.choose(scale.one, scale.hindi))
        said += f" {say.noun(noun, False, place)}" if noun else ""
    elif currency:
        said = say.money(number, currency, place)
    else:
        said = say.measure(number, unit, place) if unit else say.number(number)
    return f"{say.choose('minus', 'माइनस')} {said}" if negative else said


def _period(found: re.Match[str]) -> str:
    return " per annum" if found[0].lower().endswith("lpa") else ""


@rule(_FIRST, _term(1))
def quantity(found: re.Match[str], say: Speaker) -> str | None:
    if found.lastgroup == "number1" and not found["sign1"]:
        return None
    parsed, place = _parse(found, 1), Place.of(found)
    if not (found["sign1"] or found["dash1"]):
        if _is_name(found, place):
            return None
        if (found["word1"] or "").lower() in units.CURRENCY_WORDS and not parsed.number.decimals:
            return None  # already in words, which stay as they are written
    is_exact = len(parsed.number.decimals) == 2 or parsed.number.size >= 1000
    if (found["scale1"] or "").strip().lower() == "cr" and is_exact and place.follows(_BALANCE, 4):
        return _say(parsed._replace(scale=None), say, place) + " credit"  # as a bank statement has it
    return _say(parsed, say, place) + _period(found)


def _is_name(found: re.Match[str], place: Place) -> bool:
    """A 401k, a 4K screen, seat 14L and a 5g network measure nothing."""
    suffix = found["scale1"] or found["unit1"] or ""
    if len(suffix) != 1 or not suffix.isalpha():
        return False
    if found[0] in ("4g", "5g"):
        return place.next_word in ("network", "sim", "data", "plan", "phone", "speed", "internet")
    if suffix in "kK" and (found["number1"] == "401" or place.next_word in _CARATS):
        return True
    label = place.previous_word.lower()
    is_labelled = label in cues.DOORS or label in cues.ORDERED or label in cues.NUMBER or label in cues.CODES
    return (
        is_labelled and suffix.isupper() and label not in ("की", "ki") and place.next_word not in cues.MONEY
    )


@rule(
    _FIRST,
    rf"{_term(1)}(?P<link> ?[-—~] ?| (?:{_RANGE_WORDS}) ){_term(2)}(?![{LATIN}\d]|[-/:]\d|-[A-Z]{{2}})",
)
def quantity_range(found: re.Match[str], say: Speaker) -> str | None:
    first, last, link = _parse(found, 1), _parse(found, 2), found["link"].strip()
    place = Place.of(found)
    rises = first.number.size < last.number.size
    if link[0] not in "-—~":
        # Only "₹5 to 10 lakh" needs help: alone, its first half would be five rupees.
        if not (found["sign1"] and last.scale and not first.scale and rises):
            return None
    elif _is_range(found, first, last, rises):
        link = say.to
    else:
        return None
    last = last._replace(currency=last.currency or first.currency)
    if first.unit == last.unit and first.unit:
        first = first._replace(unit=None)
    if first.currency and (first.number.decimals.strip("0") and not (first.scale or last.scale)):
        return f"{_say(first, say, place)} {link} {_say(last, say, place)}"
    if first.currency == last.currency:
        first = first._replace(currency=None)
    return f"{_say(first, say, place)} {link} {_say(last, say, place)}{_period(found)}"


def _is_range(found: re.Match[str], first: _Quantity, last: _Quantity, rises: bool) -> bool:
    if first.kind and last.kind:
        return first.kind == last.kind or (bool(first.unit and last.unit) and found["link"] == "-")
    if first.unit or (found["sign2"] and not first.currency):  # "Plan 1 - ₹299"
        return False
    if found["link"] != "-":
        label = Place.of(found).previous_word.lower()
        return (rises or bool(last.scale)) and label not in cues.ORDERED - {"की", "ki"} and label != "option"
    if first.kind or last.kind:
        return True
    return rises or (first.number != last.number and not Place.of(found).follows(cues.DOORS, 2))


_PART = re.compile(rf"({NUMBER}) ?({_SCALE_WORD})?(?: ({_SCALE_WORD}))?")


@rule(
    _FIRST,
    rf"(?P<sign>{SIGN})\.? ?(?P<parts>{NUMBER} ?{_SCALE_WORD}(?:(?: {_SCALE_WORD})|(?: \d{{1,2}} ?{_SCALE_WORD}){{1,3}}"
    rf"(?: \d{{3}}(?![\w,.%]\d?))?| \d{{3}}(?= (?:है|हैं|का|की|के|only)| ?[.।](?!\d)|$)))(?: {_CURRENCY_WORD})?",
)
def compound_amount(found: re.Match[str], say: Speaker) -> str:
    """In "₹1 लाख 50 हज़ार" and "₹2 lakh crore" the currency is said after the last part."""
    said = []
    for number, *written in _PART.findall(found["parts"]):
        scales = [units.SCALE_WORDS[scale.lower()] for scale in written if scale]
        said += [say.number(Number.parse(number)), *(say.choose(scale.one, scale.hindi) for scale in scales)]
    currency = units.CURRENCY_SIGNS[found["sign"].lower()]
    return " ".join([*said, say.noun(currency.main, False, Place.of(found))])
