"""Decides from its neighbours whether a bare run of digits is a count, a code, a door number or a year."""

import re
from enum import Enum, auto

from vartalaap.text.normalise.place import STOP, Place, this_sentence
from vartalaap.text.normalise.recognisers import cues

_STREET_NAME = re.compile(r",? (?:(?:[A-Z][\w.]{0,20}|\d{1,3}(?:st|nd|rd|th)) ){0,3}?[A-Z]")
_ENGLISH_NOUN_PHRASE = re.compile(r" [a-z]")
_LONGEST_COUNT = 9


class Role(Enum):
    COUNT = auto()
    CODE = auto()
    DOOR = auto()
    YEAR = auto()


def role_of(digits: str, place: Place, american: bool) -> Role:
    following = place.next_word
    if len(digits) == 1 or following in cues.MONEY:
        return Role.COUNT
    if len(digits) == 2:
        is_code = digits[0] == "0" or _is_tail(place.before(40))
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
    label = _label_at(before)
    if label < len(before) and before[label] in cues.NUMBERED | cues.CALLING:
        return True
    named = _code_named_in(before) is not None and cues.AMOUNTS.isdisjoint(before[: label + 1])
    return named or _code_named_in_sequel(place.after())


def _label_at(before: list[str]) -> int:
    """The position of the nearest word that is more than a link to the number."""
    return next(
        (at for at, word in enumerate(before) if word not in cues.FILLERS and word != STOP), len(before)
    )


def _is_tail(before: list[str]) -> bool:
    """As in "ending in 4821" and "आखिरी चार अंक 4821"."""
    label, owner, *_ = [*before[_label_at(before) :], "", ""]
    if label in ("में", "mein", "me"):
        return owner in ("अंत", "आखिर", "end", "last", "aakhir")
    if label in cues.ENDING:
        return owner not in cues.PERIODS and (label == "ending" or before[0] in ("in", "with"))
    return label in cues.DIGITS and not cues.LAST.isdisjoint(before)


def _by_label(digits: str, before: list[str], after: list[str]) -> Role | None:
    at = _label_at(before)
    label, owner, *_ = [*before[at:], "", ""]
    counts = bool(after) and after[0] in cues.COUNTED
    if label in cues.CODES and not (counts and len(digits) == 3) and not _is_dated(digits, before):
        return Role.CODE
    if counts:
        return Role.COUNT
    if _is_tail(before):
        return Role.CODE
    if STOP in before[:at] and at > 1:
        return None
    if label in cues.NUMBER and not (label == "no" and at):
        if (owner in cues.ORDERED or owner in ("are", "re")) and len(digits) < 6:
            return Role.COUNT
        return Role.DOOR if owner in cues.DOORS and len(digits) <= 4 else Role.CODE
    if label in cues.DOORS and len(digits) <= 4 and not at:
        is_offer = label == "flat" and not cues.AMOUNTS.isdisjoint(after[:2])
        return Role.COUNT if is_offer else Role.DOOR
    if label in cues.CALLING and not _is_plural(after[:1]):
        return Role.CODE
    if at or (_is_year(digits) and not cues.AFTER_YEARS.isdisjoint(after[:1])):
        return None
    is_numbered = label in cues.NUMBERED and len(digits) > 3 and not digits.endswith("00")
    return Role.CODE if is_numbered or label in cues.ROUTES else None


def _by_what_follows(digits: str, place: Place, after: list[str]) -> Role | None:
    if (
        len(digits) <= 5
        and not cues.STREETS.isdisjoint(after[:4])
        and _STREET_NAME.match(place.text, place.end)
    ):
        return Role.DOOR if len(digits) <= 4 else Role.CODE
    if _code_named_in_sequel(after):
        return Role.CODE
    if len(digits) > _LONGEST_COUNT and not digits.endswith("000"):
        return Role.CODE
    if _is_year(digits) and place.previous_word.lower() in cues.BEFORE_YEARS:
        return Role.YEAR
    described = _ENGLISH_NOUN_PHRASE.match(place.text, place.end) and cues.GRAMMAR_WORDS.isdisjoint(after[:1])
    return Role.COUNT if place.next_word and _is_plural(after[: 2 if described else 1]) else None


def _by_sentence(digits: str, before: list[str], after: list[str]) -> Role | None:
    sentence = this_sentence(before)
    amount = next((at for at, word in enumerate(sentence[:5]) if word in cues.AMOUNTS), None)
    is_round = digits.endswith("00")
    is_paid = not cues.PAID.isdisjoint(after[:3])
    if _is_year(digits) and not cues.AFTER_YEARS.isdisjoint(after[:1]) and amount is None:
        return Role.YEAR
    if (code := _code_named_in(sentence)) is not None and not is_paid:
        # In "the OTP for your payment is 4829" the payment is nearer, but the OTP is the subject.
        is_subject = sentence[0] in cues.COPULAS and cues.CLAUSE_BREAKS.isdisjoint(sentence[:code])
        is_stated = not cues.COPULAS.isdisjoint(sentence[:1] + after[:1])
        if is_subject or (
            len(digits) > 3 and (amount is None or code < amount) and (is_stated or not is_round)
        ):
            return Role.CODE
    if not cues.CALLING.isdisjoint(sentence[:7]) and sentence[0] in ("to", "on", "at") and not is_round:
        return Role.CODE
    if is_paid or amount is not None:
        return Role.COUNT
    is_keyed = not cues.ENTERING.isdisjoint(sentence[:1] + after[:1]) or not cues.CODES.isdisjoint(
        before + after
    )
    return Role.CODE if is_keyed and len(digits) > 3 and not is_round else None


def _by_shape(digits: str, place: Place, american: bool) -> Role:
    if _is_year(digits):
        return Role.YEAR
    if (
        len(digits) == 4
        and digits < "1900"
        and place.previous_word.lower() in ("in", "since", "year", "सन", "सन्")
    ):
        return Role.YEAR
    town = place.previous_word
    if len(digits) == 5 and american and (town.isupper() or (town.istitle() and not digits.endswith("00"))):
        return Role.CODE  # a ZIP code
    # People put commas in a large amount, unless it is round.
    return Role.CODE if len(digits) >= 6 and not digits.endswith("00") else Role.COUNT


def _code_named_in(sentence: list[str]) -> int | None:
    """The position of the nearest word for a code; "number of" and "की संख्या" announce a count."""
    for at, word in enumerate(sentence):
        if word in cues.CODES:
            return at
        if (
            word in ("number", "नंबर")
            and sentence[at - 1 : at] != ["of"]
            and not sentence[at - 1][0].isdigit()
        ):
            return at
    return None


def _code_named_in_sequel(after: list[str]) -> bool:
    """As in "4829 is your OTP", "4602 पर खत्म होने वाला" and "1930 पर call करें"."""
    first, second, *_ = [*after, "", ""]
    if first in ("पर", "पे", "से", "par", "pe", "se") and second in cues.ENDING:
        return True
    if first in ("dial", "डायल") or (
        first in ("पर", "पे", "par", "pe") and not cues.CALLING.isdisjoint(after[1:4])
    ):
        return True
    if first in cues.CODES:
        return not _is_plural([first, second])
    for word in after[1:7] if first in cues.OWNERS else ():
        if word in cues.CODES or word in ("number", "नंबर"):
            return True
        if word in cues.CLAUSE_BREAKS:
            break
    return False


def _is_plural(words: list[str]) -> bool:
    return any(word.endswith(("s", "ों", "ें", "याँ", "यां")) and word not in cues.NOT_PLURAL for word in words)


def _is_year(digits: str) -> bool:
    return len(digits) == 4 and "1900" <= digits <= "2099"


def _is_dated(digits: str, before: list[str]) -> bool:
    """As in "you set this PIN in 2019"."""
    return _is_year(digits) and before[0] == "in"
