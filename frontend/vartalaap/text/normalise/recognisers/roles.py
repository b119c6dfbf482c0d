"""Decides from its neighbours whether a bare run of digits is a count, a code, a door number or a year.

The evidence is weighed from the nearest outwards: the label right before the digits, the words right after
them, the rest of the sentence, and at last their own shape. Every role keeps the value.
"""

import re
from enum import Enum, auto

from vartalaap.text.normalise.patterns import LETTER
from vartalaap.text.normalise.place import STOP, Place, this_sentence
from vartalaap.text.normalise.recognisers import cues

_STREET_NAME = re.compile(r",? (?:\d{1,3}(?:st|nd|rd|th) )?[A-Z]")
_AFTER_WORD = re.compile(rf"{LETTER}[ :-]*$")
_LOWER_CASE_WORD = re.compile(r" [a-z]")
_PLURAL_ENDINGS = ("s", "ों", "ें", "याँ", "यां")
_LONGEST_DOOR = 4
_LONGEST_COUNT = 9


class Role(Enum):
    COUNT = auto()
    CODE = auto()
    DOOR = auto()
    YEAR = auto()


def role_of(digits: str, place: Place, american: bool) -> Role:
    if len(digits) == 1 or (following := place.next_word) in cues.MONEY:
        return Role.COUNT
    if len(digits) == 2:
        is_code = digits[0] == "0" or (
            _AFTER_WORD.search(place.text_before(4)) and _is_tail(place.before(40))
        )
        return Role.CODE if is_code and following not in cues.COUNTED else Role.COUNT
    if digits[0] == "0":
        return Role.CODE
    before, after = place.before(), place.after()
    return (
        _by_label(digits, before, after)
        or _by_what_follows(digits, place, after)
        or _by_sentence(digits, before, after)
        or _by_shape(digits, place, american)
    )


def is_labelled_code(place: Place) -> bool:
    """Whether the sentence calls whatever stands here a code or a phone number."""
    before = this_sentence(place.before())
    _, label, _ = _label(before)
    if label in cues.NUMBERED or label in cues.CALLING:
        return True
    is_named = _code_named_in(before) is not None and label not in cues.AMOUNTS
    return is_named or _code_named_in_sequel(place.after())


def _label(before: list[str]) -> tuple[list[str], str, str]:
    """For "flat number is 42": the links ["is"], the label "number", and its owner "flat"."""
    for at, word in enumerate(before):
        if word not in cues.FILLERS and word != STOP:
            return before[:at], word, "".join(before[at + 1 : at + 2])
    return before, "", ""


def _is_tail(before: list[str]) -> bool:
    """As in "ending in 4821", "अंत में 4821" and "आखिरी चार अंक 4821"."""
    links, label, owner = _label(before)
    if label in cues.AFTER_YEARS:
        return owner in cues.ENDING or owner in cues.LAST
    if label in cues.ENDING:
        return owner not in cues.PERIODS and (label == "ending" or links[:1] in (["in"], ["with"]))
    return label in cues.DIGITS and not cues.LAST.isdisjoint(before)


def _by_label(digits: str, before: list[str], after: list[str]) -> Role | None:
    links, label, owner = _label(before)
    counts = not cues.COUNTED.isdisjoint(after[:1])
    is_dated = _is_year(digits) and links[:1] == ["in"]  # you set this PIN in 2019
    if label in cues.CODES and not (counts and len(digits) == 3) and not is_dated:
        return Role.CODE
    if counts:
        return Role.COUNT
    if _is_tail(before):
        return Role.CODE
    if STOP in links and len(links) > 1:
        return None
    if label in cues.NUMBER and not (label == "no" and "," in links):
        if (owner in cues.ORDERED or owner in cues.BEFORE_COUNT) and len(digits) < 6:
            return Role.COUNT
        return Role.DOOR if owner in cues.DOORS and len(digits) <= _LONGEST_DOOR else Role.CODE
    if _is_price(digits, after):
        return Role.COUNT
    if label in cues.DOORS and len(digits) <= _LONGEST_DOOR and not links:
        is_offer = label == "flat" and not cues.AMOUNTS.isdisjoint(after[:2])
        return Role.COUNT if is_offer else Role.DOOR
    if label in cues.CALLING and not is_dated and not _is_plural(after[:1]):
        return Role.CODE
    if links and (label in cues.HAVE_VALUES or not cues.COPULAS.issuperset(links)):
        return None
    is_numbered = label in cues.NUMBERED and len(digits) > 3 and not _is_round(digits)
    return Role.CODE if (is_numbered or label in cues.ROUTES) and not _is_hindi_year(digits, after) else None


def _by_what_follows(digits: str, place: Place, after: list[str]) -> Role | None:
    is_on_street = not cues.STREETS.isdisjoint(after[:4]) and _STREET_NAME.match(place.text, place.end)
    if is_on_street and len(digits) <= 5:
        return Role.DOOR if len(digits) <= _LONGEST_DOOR else Role.CODE
    if _code_named_in_sequel(after) or (len(digits) > _LONGEST_COUNT and not digits.endswith("000")):
        return Role.CODE
    if _is_year(digits) and place.previous_word.lower() in cues.BEFORE_YEARS:
        return Role.YEAR
    # In "4500 reward points" the plural comes second.
    is_described = _LOWER_CASE_WORD.match(place.text, place.end) and after[0] not in cues.GRAMMAR_WORDS
    return Role.COUNT if place.next_word and _is_plural(after[: 2 if is_described else 1]) else None


def _by_sentence(digits: str, before: list[str], after: list[str]) -> Role | None:
    sentence = this_sentence(before)
    amount = next((at for at, word in enumerate(sentence[:5]) if word in cues.AMOUNTS), None)
    is_paid = not cues.PAID.isdisjoint(after[:3])
    if _is_hindi_year(digits, after) and amount is None:
        return Role.YEAR
    if (code := _code_named_in(sentence)) is not None and not is_paid:
        # In "the OTP for your payment is 4829" the payment is nearer, but the OTP is the subject.
        if sentence[0] in cues.COPULAS and cues.CLAUSE_BREAKS.isdisjoint(sentence[:code]):
            return Role.CODE
        is_likely = not _is_round(digits) or not cues.COPULAS.isdisjoint(sentence[:1] + after[:1])
        if is_likely and len(digits) > 3 and (amount is None or code < amount):
            return Role.CODE
    is_dialled = not cues.CALLING.isdisjoint(sentence[:7]) and sentence[0] in ("to", "on", "at")
    if is_dialled and not _is_round(digits):
        return Role.CODE
    if is_paid or amount is not None:
        return Role.COUNT
    is_keyed = not cues.ENTERING.isdisjoint(sentence[:1] + after[:1])
    is_hinted = is_keyed or not cues.CODES.isdisjoint(before + after)
    return Role.CODE if is_hinted and len(digits) > 3 and not _is_round(digits) else None


def _by_shape(digits: str, place: Place, american: bool) -> Role:
    previous = place.previous_word
    is_historic = len(digits) == 4 and digits < "1900" and previous.lower() in cues.BEFORE_OLD_YEARS
    if _is_year(digits) or is_historic:
        return Role.YEAR
    is_after_town = previous.isupper() or (previous.istitle() and not _is_round(digits))
    if american and len(digits) == 5 and is_after_town:  # a ZIP code
        return Role.CODE
    is_noun_ahead = place.next_word and place.next_word not in cues.GRAMMAR_WORDS
    if previous.lower() in cues.BEFORE_OBJECTS and is_noun_ahead:  # शहर में 345678 घर हैं
        return Role.COUNT
    # People put commas in a large amount, unless it is round.
    return Role.CODE if len(digits) >= 6 and not _is_round(digits) else Role.COUNT


def _code_named_in(sentence: list[str]) -> int | None:
    """How far back the nearest word for a code is. "Number of" announces a count, and "number 4" is taken."""
    for at, word in enumerate(sentence):
        next_word = sentence[at - 1] if at else ""
        if word in cues.CODES or (word in cues.NUMBER_NOUN and next_word != "of" and not next_word.isdigit()):
            return at
    return None


def _code_named_in_sequel(after: list[str]) -> bool:
    """As in "4829 is your OTP", "4602 पर खत्म होने वाला" and "1930 पर call करें"."""
    first, second, *_ = [*after, "", ""]
    if first in cues.HINDI_AT:
        return second in cues.ENDING or not cues.CALLING.isdisjoint(after[1:4])
    if first in ("से", "se"):
        return second in cues.ENDING
    if first in cues.CODES or first in ("dial", "डायल"):
        return not _is_plural([second]) and not first.endswith("s")
    for word in after[1:7] if first in cues.OWNERS else ():
        if word in cues.CODES or word in cues.NUMBER_NOUN:
            return True
        if word in cues.CLAUSE_BREAKS:
            break
    return False


def _is_plural(words: list[str]) -> bool:
    return any(word.endswith(_PLURAL_ENDINGS) and word not in cues.NOT_PLURAL for word in words)


def _is_price(digits: str, after: list[str]) -> bool:
    """As in "ticket 1845 का है" and "1499 का plan"."""
    return len(digits) < 6 and len(after) > 1 and after[0] in cues.HINDI_OF and after[1] in cues.PRICED


def _is_round(digits: str) -> bool:
    return digits.endswith("00")


def _is_year(digits: str) -> bool:
    return len(digits) == 4 and "1900" <= digits <= "2099"


def _is_hindi_year(digits: str, after: list[str]) -> bool:
    return _is_year(digits) and not cues.AFTER_YEARS.isdisjoint(after[:1])
