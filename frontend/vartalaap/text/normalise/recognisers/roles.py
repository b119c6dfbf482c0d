"""Decides from its neighbours whether a bare run of digits is a count, a code, a door number or a year.

The evidence is weighed in order: the sentence's subject, the label right before the digits, the words right
after them, the rest of the sentence, an earlier mention, and their own shape. Every role keeps the value.
"""

import re
from enum import Enum, auto

from vartalaap.text.normalise.patterns import LETTER
from vartalaap.text.normalise.place import STOP, Place, this_sentence
from vartalaap.text.normalise.recognisers import cues, grammar

_STREET_NAME = re.compile(r",? (?:\d{1,3}(?:st|nd|rd|th) )?[A-Z]")
_AFTER_WORD = re.compile(rf"{LETTER}[ :-]*$")
_NEXT_AMOUNT = re.compile(r" (?ai:rs|inr)\.? ?\d")
_LONGEST_DOOR = 4
_LONGEST_COUNT = 9
_LONGEST_SENTENCE = 240
_MOBILE = re.compile(r"[6-9]\d{9}")
_LINKS = cues.COPULAS | cues.HINDI_FOR
_US_SERVICES = ("911", "988")


class Role(Enum):
    COUNT = auto()
    CODE = auto()
    DOOR = auto()
    YEAR = auto()


def role_of(digits: str, place: Place, american: bool) -> Role:
    following = place.next_word
    if len(digits) == 1 or (following in cues.MONEY and not _NEXT_AMOUNT.match(place.text, place.end)):
        return Role.COUNT
    if len(digits) == 2:
        is_code = digits[0] == "0" or (
            _AFTER_WORD.search(place.text_before(4)) and grammar.is_tail(place.before(40))
        )
        return Role.CODE if is_code and following not in cues.COUNTED else Role.COUNT
    if digits[0] == "0":
        return Role.CODE
    before, after = place.before(), place.after()
    return (
        _by_subject(digits, place, before)
        or _by_label(digits, before, after)
        or _by_what_follows(digits, place, after)
        or _by_sentence(digits, place, before, after)
        or _by_repetition(digits, place)
        or _by_shape(digits, place, american)
    )


def _by_subject(digits: str, place: Place, before: list[str]) -> Role | None:
    """Tells "the OTP for your payment is 4829" from "the balance on your card is 4829"."""
    links, label, owner = grammar.label_of(before)
    is_label_enough = label in cues.CODES and owner not in cues.PREPOSITIONS
    if STOP in links or cues.COPULAS.isdisjoint(links[:1]) or is_label_enough:
        return None
    subject = grammar.subject_of(place.sentence_before(_LONGEST_SENTENCE)[len(links) :])
    if subject in cues.VALUES and len(digits) <= _LONGEST_COUNT:
        return Role.COUNT
    is_code = subject in cues.CODES or subject in cues.DIGITS or subject == "reference"
    return Role.CODE if is_code and place.next_word not in cues.COUNTED else None


def _by_label(digits: str, before: list[str], after: list[str]) -> Role | None:
    links, label, owner = grammar.label_of(before)
    counts = not cues.COUNTED.isdisjoint(after[:1])
    is_dated = _is_year(digits) and links[:1] == ["in"]  # you set this PIN in 2019
    if label in cues.CODES and not (counts and len(digits) == 3) and not is_dated:
        return Role.CODE
    if counts:
        return Role.COUNT
    if grammar.is_tail(before):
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
    if label in cues.CALLING and not is_dated and not grammar.is_plural(after[:1]):
        return Role.CODE
    if links and (label in cues.HAVE_VALUES or not cues.COPULAS.issuperset(links)):
        return None
    is_loan = label in ("loan", "लोन") and len(digits) > 7
    is_numbered = (is_loan or label in cues.NUMBERED) and len(digits) > 3 and not _is_round(digits)
    return Role.CODE if (is_numbered or label in cues.ROUTES) and not _is_hindi_year(digits, after) else None


def _by_what_follows(digits: str, place: Place, after: list[str]) -> Role | None:
    is_on_street = not cues.STREETS.isdisjoint(after[:4]) and _STREET_NAME.match(place.text, place.end)
    if is_on_street and len(digits) <= 5:
        return Role.DOOR if len(digits) <= _LONGEST_DOOR else Role.CODE
    if grammar.code_named_in_sequel(after) or (len(digits) > _LONGEST_COUNT and not digits.endswith("000")):
        return Role.CODE
    if _is_year(digits) and place.previous_word.lower() in cues.BEFORE_YEARS:
        return Role.YEAR
    return Role.COUNT if grammar.counts_something(place) else None


def _by_sentence(digits: str, place: Place, before: list[str], after: list[str]) -> Role | None:
    sentence = this_sentence(before)
    nearest = sentence[:5] or before[1:2]  # a label may stand on the line above
    amount = next((at for at, word in enumerate(nearest) if word in cues.AMOUNTS), None)
    if place.previous_word in cues.BEFORE_AMOUNTS and cues.CODES.isdisjoint(sentence[1:2]):
        return Role.COUNT
    if _is_keyed(digits, sentence, after):
        return Role.CODE
    if _is_hindi_year(digits, after) and amount is None:
        return Role.YEAR
    is_paid = grammar.is_paid_out(sentence, after)
    if (code := grammar.code_named_in(sentence)) is not None and not is_paid:
        has_colon = ":" in place.text_before(2)
        is_stated = has_colon or not cues.COPULAS.isdisjoint(sentence[:1] + after[:1])
        # In "OTP for payment: 4829" and "OTP payment के लिए 4829 है" the payment only describes the code.
        is_subject = grammar.subject_of(sentence) in cues.CODES if has_colon else sentence[0] in _LINKS
        if is_stated and is_subject and cues.CLAUSE_BREAKS.isdisjoint(sentence[:code]):
            return Role.CODE
        if (is_stated or not _is_round(digits)) and len(digits) > 3 and (amount is None or code < amount):
            return Role.CODE
    is_dialled = not cues.CALLING.isdisjoint(sentence[:7]) and sentence[0] in ("to", "on", "at")
    if is_dialled and not _is_round(digits):
        return Role.CODE
    if is_paid or amount is not None:
        return Role.COUNT
    if not cues.CALLING.isdisjoint(sentence) and sentence[0] in ("or", "या", "ya"):
        return Role.CODE
    is_hinted = not (cues.CODES.isdisjoint(before + after) and cues.SIGNING_IN.isdisjoint(after))
    is_alone = {","}.issuperset(sentence[:1] + after[:1])
    return Role.CODE if is_hinted and len(digits) > 3 and (is_alone or not _is_round(digits)) else None


def _is_keyed(digits: str, sentence: list[str], after: list[str]) -> bool:
    """As in "enter 4829 to pay", but not "enter 2500 to pay"."""
    is_used = sentence[:1] == ["use"] and len(digits) == 6
    if len(digits) < 4 or not (is_used or not cues.ENTERING.isdisjoint(sentence[:1] + after[:1])):
        return False
    return not _is_round(digits) or (not digits.endswith("000") and cues.AMOUNTS.isdisjoint(sentence + after))


def _by_repetition(digits: str, place: Place) -> Role | None:
    """As in "Your OTP is 4500. I repeat, 4500"."""
    at = place.text.find(digits, max(place.start - _LONGEST_SENTENCE, 0), place.start)
    if at <= 0 or place.text[at - 1].isdigit() or place.text[at + len(digits)].isdigit():
        return None
    before = Place(place.text, at, at + len(digits)).before(40)
    return Role.CODE if grammar.label_of(before)[1] in cues.CODES or grammar.is_tail(before) else None


def _by_shape(digits: str, place: Place, american: bool) -> Role:
    previous = place.previous_word
    is_historic = len(digits) == 4 and digits < "1900" and previous.lower() in cues.BEFORE_OLD_YEARS
    if _is_year(digits) or is_historic:
        return Role.YEAR
    is_after_town = (american and previous.isupper()) or (previous.istitle() and not _is_round(digits))
    is_postal = is_after_town and len(digits) == (5 if american else 6)
    is_phone = digits in _US_SERVICES if american else _MOBILE.fullmatch(digits) and not _is_round(digits)
    if is_postal or is_phone:
        return Role.CODE
    is_noun_ahead = place.next_word and place.next_word not in cues.GRAMMAR_WORDS
    if previous.lower() in cues.BEFORE_OBJECTS and is_noun_ahead:  # शहर में 345678 घर हैं
        return Role.COUNT
    # People put commas in a large amount, unless it is round.
    return Role.CODE if len(digits) >= 6 and not digits.endswith("00") else Role.COUNT


def _is_price(digits: str, after: list[str]) -> bool:
    """As in "ticket 1845 का है", "1499 का plan" and "phone 15999 में मिलेगा"."""
    is_priced = grammar.starts_with(after, cues.HINDI_OF, cues.PRICED)
    return len(digits) < 6 and (is_priced or grammar.starts_with(after, cues.HINDI_IN, cues.BOUGHT))


def _is_round(digits: str) -> bool:
    return digits.endswith("00") and len(digits.rstrip("0")) <= 3


def _is_year(digits: str) -> bool:
    return len(digits) == 4 and "1900" <= digits <= "2099"


def _is_hindi_year(digits: str, after: list[str]) -> bool:
    return _is_year(digits) and not cues.AFTER_YEARS.isdisjoint(after[:1])
