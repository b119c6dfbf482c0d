"""Dates, in numbers or with the name of the month."""

import re

from vartalaap.text.normalise.patterns import ABBREVIATION_DOT, TOKEN_END, WEEKDAY, WORD_END, any_of
from vartalaap.text.normalise.place import Place, word_set
from vartalaap.text.normalise.recognisers import cues
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import Speaker, english, hindi
from vartalaap.text.normalise.things import Date

_MONTHS = {
    form.lower(): month
    for month, (latin, devanagari) in enumerate(zip(english.MONTHS, hindi.MONTHS, strict=True), 1)
    for form in (latin, latin[:3], devanagari)
} | {"sept": 9, "फरवरी": 2, "सितम्बर": 9, "अक्तूबर": 10, "नवम्बर": 11, "दिसम्बर": 12}
_LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)

_EXPIRY = word_set("expiry expires expire expiration exp expiring expired thru valid validity एक्सपायरी वैधता")
_CARDS = word_set("card कार्ड")
# These run out on a day, where a card does in a month.
_SHORT_LIVED = word_set("offer coupon sale deal promo trial code link quote voucher points")
_DATE_LABELS = word_set("due date dated dob eta तारीख दिनांक तिथि tarikh")
_BEFORE_DATES = _DATE_LABELS | word_set(f"""
    on by until till before since from for through thru effective expires ends expected scheduled
    delivered shipped arrives arriving posted mon tue tues wed thu thurs fri sat sun
    {WEEKDAY.replace("|", " ")}
""")
_AFTER_DATES = word_set("को तक ko tak")

MONTH_NAME = rf"(?ai:{any_of(_MONTHS)}){WORD_END}"
_MONTH = rf"(?P<month>{MONTH_NAME})"
DAY = r"[0-3]?\d(?!\d)(?ai:st|nd|rd|th)?"
_DAYS = rf"(?P<days>{DAY}(?: ?[-—] ?{DAY})?)"
NO_MORE = rf"(?![:.,]\d|%| ?(?ai:[ap]\.?m\b)| {any_of(cues.COUNTED - {'am', 'pm'})}{WORD_END}){TOKEN_END}"
_YEAR = (
    r"(?:\.?(?:,? ?|[-/])(?P<year>(?!1[5-8]00)(?:1[5-9]|20)\d\d)"
    rf"|(?:[-/]| ?')(?P<short_year>\d\d)(?! ?{MONTH_NAME})){NO_MORE}"
)
_TIME_AFTER = re.compile(r",? (?:at|@) \d\d?(?::\d\d| ?(?ai:[ap]\.?m)\b)")


def _year(digits: str | None) -> int | None:
    """Two digits get a century only where it can hardly be wrong: 87 may be a birth or a maturity."""
    if not digits:
        return None
    return int(digits) + (2000 if len(digits) == 2 and int(digits) < 40 else 0)


def _exists(month: int, *days: int) -> bool:
    return 1 <= month <= 12 and all(1 <= day <= _LONGEST_MONTHS[month - 1] for day in days)


def _in_either_order(first: int, second: int, year: int | None, place: Place, say: Speaker) -> str | None:
    """The voice's own order, unless only the other gives a date."""
    orders = [(first, second), (second, first)]
    for month, day in orders if say.american else reversed(orders):
        if _exists(month, day):
            return say.date(Date(month, (day,), year, say.american), place)
    return None


@rule(
    r"\d",
    r"(?:(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>(?:19|2[01])\d\d|\d\d)"
    r"|(?P<iso>(?:19|2[01])\d\d)(?P<iso_mark>[-/.])(?P<month>\d\d?)(?P=iso_mark)(?P<day>\d\d?)(?:T(?=\d\d:))?)"
    rf"(?:(?<=T)|{TOKEN_END}(?![-/.]\d(?!\d?[/.]\d)))",
)
def numeric(found: re.Match[str], say: Speaker) -> str | None:
    place = Place.of(found)
    if found["iso"]:
        date = Date(int(found["month"]), (int(found["day"]),), int(found["iso"]), say.american)
        return say.date(date, place) if _exists(date.month, *date.days) else None
    if len(found["year"]) == 2:
        is_version = found["mark"] == "." and (len(found[0]) < 8 or place.previous_word.lower() == "version")
        if is_version or (place.follows(cues.CODES, 2) and not place.follows(_BEFORE_DATES, 1)):
            return None
    return _in_either_order(int(found["first"]), int(found["second"]), _year(found["year"]), place, say)


@rule(r"\d", rf"(?P<first>\d\d?)(?:/|-(?=0\d\b(?!-)))(?P<second>20\d\d|\d\d?)(?!/|[.,]\d){TOKEN_END}")
def short(found: re.Match[str], say: Speaker) -> str | None:
    """A day and month, or a card's expiry. Without a cue, 3/4 is a fraction."""
    place, (first, second) = Place.of(found), found.groups()
    is_expiry = len(first + second) == 4 and int(second) > 20 and _is_expiry(place, say)
    if _exists(int(first)) and (len(second) == 4 or is_expiry):
        return say.date(Date(int(first), year=_year(second)), place)
    if found[0] == "24/7" or len(second) == 4 or place.next_word in cues.COUNTED or place.next_word == "of":
        return None
    if place.follows(cues.SCORES - {"rate"}, 2):
        return None
    is_date = place.follows(_DATE_LABELS, 3) or bool(_TIME_AFTER.match(found.string, found.end()))
    if found[0] in ("1/2", "1/3", "2/3", "1/4", "3/4"):
        is_date = is_date or place.previous_word == "on" or place.previous_word.endswith("day")
    elif not is_date:
        label = next((word for word in place.sentence_before(24) if word != ","), "")
        is_padded = "/" in found[0] and "0" in (first[0], second[0]) and label not in cues.INSTALMENTS
        is_date = is_padded or label in _BEFORE_DATES or place.next_word in _AFTER_DATES
    return _in_either_order(int(first), int(second), None, place, say) if is_date else None


@rule(r"\d", rf"(\d\d?)/(\d\d?)(?: ?[-—] ?| (to|through|and) )(\d\d?)/(\d\d?)(?!/){NO_MORE}")
def short_range(found: re.Match[str], say: Speaker) -> str | None:
    """3/1-3/15, as against the fractions of 1/4-1/2."""
    place, numbers = Place.of(found), [int(digits) for digits in found.group(1, 2, 4, 5)]
    is_cued = not found[3] or place.previous_word == "between" or place.follows(_BEFORE_DATES, 1)
    is_fractions = numbers[0] < numbers[1] and cues.DENOMINATORS.issuperset(numbers[1::2])
    if not is_cued or is_fractions or place.follows(cues.SCORES, 3):
        return None
    first, last = (
        _in_either_order(one, other, None, place, say) for one, other in (numbers[:2], numbers[2:])
    )
    return f"{first} {found[3] or say.to(place)} {last}" if first and last else None


def _is_expiry(place: Place, say: Speaker) -> bool:
    if say.american:
        return place.is_near(_EXPIRY, 4, 3) and not place.follows(_SHORT_LIVED, 6)
    return place.is_near(_EXPIRY, 4, 3) or place.follows(_CARDS, 1)


def _named(found: re.Match[str], say: Speaker, month_first: bool) -> str | None:
    month = _MONTHS[found["month"].lower()]
    days = tuple(map(int, re.findall(r"\d+", found["days"] or "")))
    year = _year(found["year"] or found["short_year"])
    place = Place.of(found)
    is_verb = found["month"] in ("may", "march", "mar") and not year and found["days"].isdigit()
    if is_verb and not (place.follows(_BEFORE_DATES, 1) or place.next_word in hindi.POSTPOSITIONS):
        return None
    if not _exists(month, *days) or days != tuple(sorted(days)):
        return None
    return say.date(Date(month, days, year, month_first), place)


@rule(r"\d", rf"{_DAYS}[ /-]?{_MONTH}(?:{_YEAR}|(?<![a-z]{{5}})(?<!May){ABBREVIATION_DOT})?")
def day_first(found: re.Match[str], say: Speaker) -> str | None:
    return _named(found, say, month_first=False)


@rule(
    "JFMASONDjfmasondजफमअसनद",
    rf"{_MONTH}(?:\.? ?{_DAYS}(?![-/]\d\d?[-/]){NO_MORE})?(?:{_YEAR})?(?<=[\dtdhTDH])(?(days)|(?<=\d))",
)
def month_first(found: re.Match[str], say: Speaker) -> str | None:
    return _named(found, say, month_first=True)
