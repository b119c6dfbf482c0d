"""Money, percentages and measures, alone and in ranges."""

import re

from vartalaap.text.normalise.patterns import LATIN
from vartalaap.text.normalise.place import Place, word_set
from vartalaap.text.normalise.recognisers import cues, units
from vartalaap.text.normalise.recognisers.amounts import (
    CURRENCY_WORD,
    FIRST_CHARACTERS,
    NUMBER,
    SCALE_WORD,
    SIGN,
    Amount,
    amount_pattern,
)
from vartalaap.text.normalise.recognisers.grammar import counts_something
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import Speaker
from vartalaap.text.normalise.things import Number

_NAMED_WITH_K = word_set("tv video display resolution screen monitor uhd hdr ultra run race gold सोना सोने")
_NAMED_WITH_G = word_set("network sim data plan phone speed internet")
_IN_MONTHS = word_set("tenure tenor emi emis fd validity term plan")
_ACCOUNTS = cues.WALLETS | word_set("balance बैलेंस acct c credited")  # the c of a/c
_LABELS = cues.DOORS | cues.ORDERED | cues.NUMBER | cues.CODES
_NOT_MONEY = cues.COUNTED - cues.MONEY - word_set("per प्रति")
# With spaces around the dash, a wider gap is a label and its value: "EMI 2 - 4500".
_WIDEST_RANGE = 100
# A quick way out for digits that punctuation cuts off from any unit.
_NOT_BARE = r"(?!\d++(?:[;:!?()।#+\n]|[,.] |$))"
_PART = re.compile(rf"({NUMBER}) ?({SCALE_WORD})?(?: ({SCALE_WORD}))?")


@rule(FIRST_CHARACTERS, _NOT_BARE + amount_pattern(1))
def quantity(found: re.Match[str], say: Speaker) -> str | None:
    if found[0] == found["number1"]:
        return None
    amount, place = Amount.parse(found, 1), Place.of(found)
    if not amount.currency and _is_name(found, place):
        return None
    if found["word1"] and not (found["sign1"] or found["dash1"] or amount.number.decimals or amount.scale):
        return None  # 500 रुपये: the word stays as it is written
    if (found["scale1"] or "").strip().lower() == "cr" and _is_credit(amount.number, place):
        return amount._replace(scale=None).said_by(say, place) + " credit"
    return amount.said_by(say, place)


def _is_credit(number: Number, place: Place) -> bool:
    """Tells a bank statement's "Bal Rs 45.20 Cr" and "Rs 500.00 Cr" from "a balance of ₹1.25 Cr"."""
    if len(number.decimals) != 2 and number.size < 1000:
        return False
    is_large = number.size >= 100
    return place.follows(word_set("bal"), 4) or (
        is_large and (number.decimals == "00" or place.is_near(_ACCOUNTS, 4, 3))
    )


def _is_name(found: re.Match[str], place: Place) -> bool:
    """A 401k, a 4K screen, seat 14L and a 5g network measure nothing, and a 6M tenure is no million."""
    suffix = found["scale1"] or found["unit1"] or ""
    if len(suffix) != 1 or not suffix.isalpha():
        return False
    if found[0] in ("4g", "5g"):
        return place.next_word in _NAMED_WITH_G
    if (
        suffix == "M"
        and not found["unit1"]
        and len(found["number1"]) <= 2
        and place.is_near(_IN_MONTHS, 4, 1)
    ):
        return True
    if suffix in "kK" and (found["number1"] == "401" or place.next_word in _NAMED_WITH_K):
        return True
    return suffix.isupper() and place.previous_word.lower() in _LABELS


@rule(
    FIRST_CHARACTERS,
    rf"{_NOT_BARE}{amount_pattern(1)}"
    rf"(?:(?P<dash> ?[-—~] ?)| (?P<link>to|and|or|से|या|se|ya) )"
    rf"{amount_pattern(2)}(?![{LATIN}\d]|[-/:]\d|-[A-Z]{{2}})",
)
def quantity_range(found: re.Match[str], say: Speaker) -> str | None:
    # Of the ranges in words only "₹5 to 10 lakh" needs help: alone, its first half would be five rupees.
    if found["link"] and not (found["sign1"] and found["scale2"] and not found["scale1"]):
        return None
    first, last, place = Amount.parse(found, 1), Amount.parse(found, 2), Place.of(found)
    if not (_is_range(found, first, last) if found["dash"] else first.number.size < last.number.size):
        return None
    last = last._replace(currency=last.currency or first.currency)
    has_change = first.number.decimals.strip("0") and not (first.scale or last.scale)
    first = first._replace(
        unit=None if first.unit == last.unit else first.unit,
        currency=None if first.currency == last.currency and not has_change else first.currency,
    )
    return f"{first.said_by(say, place)} {found['link'] or say.to(place)} {last.said_by(say, place)}"


def _is_range(found: re.Match[str], first: Amount, last: Amount) -> bool:
    place, is_spaced = Place.of(found), found["dash"] != "-"
    if first.currency and last.currency:
        return True
    if first.unit:
        return first.unit == last.unit or bool(last.unit and not is_spaced)
    if first.currency and (last.unit or place.next_word in _NOT_MONEY):  # ₹99 - 365 days
        return False
    if found["sign2"]:  # Plan 1 - ₹299
        return False
    low, high = first.number.size, last.number.size
    if is_spaced:
        is_plausible = low < high <= _WIDEST_RANGE * max(low, 1) or bool(last.scale)
        return is_plausible and place.previous_word.lower() not in cues.ORDERED
    if first.currency or last.currency or last.unit or last.scale:
        return True
    return low != high and (not place.follows(cues.DOORS, 2) or (low < high and counts_something(place)))


@rule(
    FIRST_CHARACTERS,
    rf"(?P<sign>{SIGN})\.? ?(?P<parts>{NUMBER} ?{SCALE_WORD}"
    rf"(?: {SCALE_WORD}|(?: \d\d? ?{SCALE_WORD}){{1,3}}(?: \d{{3}}(?![\w%]|[,.]\d))?"
    rf"| \d{{3}}(?= (?:है|का|की|के|only)| ?[.।](?!\d)|$)))(?: {CURRENCY_WORD})?",
)
def compound_amount(found: re.Match[str], say: Speaker) -> str:
    """In "₹1 लाख 50 हज़ार" and "₹2 lakh crore" the currency is said after the last part."""
    said = []
    for number, *written in _PART.findall(found["parts"]):
        scales = [units.SCALE_WORDS[scale.lower()] for scale in written if scale]
        said += [say.number(Number.parse(number)), *(say.choose(scale.one, scale.hindi) for scale in scales)]
    currency = units.CURRENCY_SIGNS[found["sign"].lower()]
    return " ".join([*said, say.noun(currency.main, False, Place.of(found))])
