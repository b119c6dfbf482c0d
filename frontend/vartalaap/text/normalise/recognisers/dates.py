"""Dates, spans of years, and the short names of months and days."""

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
_SHORT_NAMES = {name[:3]: name for name in (*english.MONTHS, *WEEKDAY.split("|"))} | {
    "Sept": "September",
    "Tues": "Tuesday",
    "Thur": "Thursday",
    "Thurs": "Thursday",
}
# These are also words or people's names.
_AMBIGUOUS = frozenset(("Jan", "Mar", "May", "Jun", "Mon", "Wed", "Sat", "Sun"))
_LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)

_EXPIRY = word_set("expiry expires expire expiration exp expiring expired thru valid validity एक्सपायरी वैधता")
_DATE_LABELS = word_set("due date dated dob तारीख दिनांक तिथि tarikh")
_BEFORE_DATES = _DATE_LABELS | word_set("on by until till before since from for")
_AFTER_DATES = word_set("को तक ko tak")

_MONTH_NAME = rf"(?ai:{any_of(_MONTHS)}){WORD_END}"
_MONTH = rf"(?P<month>{_MONTH_NAME})"
_DAY = r"[0-3]?\d(?!\d)(?ai:st|nd|rd|th)?"
_DAYS = rf"(?P<days>{_DAY}(?: ?[-—] ?{_DAY})?)"
_NO_MORE = rf"(?![:.,]\d|%| ?(?ai:[ap]\.?m\b)| {any_of(cues.COUNTED - {'am', 'pm'})}{WORD_END}){TOKEN_END}"
_YEAR = (
    r"(?:\.?(?:,? ?|[-/])(?P<year>(?:1[5-9]|20)\d\d)"
    rf"|(?:[-/]| ?')(?P<short_year>\d\d)(?! ?{_MONTH_NAME})){_NO_MORE}"
)
_DATE_BEFORE = re.compile(rf"(?:{_MONTH_NAME}\.?(?: {_DAY})?(?:,? \d{{4}})?|\d[-/.]\d\d?[-/.]\d{{2,4}}) ?$")
_NAME = any_of({*_SHORT_NAMES, *_SHORT_NAMES.values()})


def _year(digits: str | None) -> int | None:
    """Two digits get a century only where it can hardly be wrong: 87 may be a birth or a maturity."""
    if not digits:
        return None
    return int(digits) + (2000 if len(digits) == 2 and int(digits) < 40 else 0)


def _exists(month: int, *days: int) -> bool:
    return 1 <= month <= 12 and all(1 <= day <= _LONGEST_MONTHS[month - 1] for day in days)


def _in_either_order(found: re.Match[str], year: int | None, say: Speaker) -> str | None:
    """The voice's own order, unless only the other gives a date."""
    first, second = int(found["first"]), int(found["second"])
    orders = [(first, second), (second, first)]
    for month, day in orders if say.american else reversed(orders):
        if _exists(month, day):
            return say.date(Date(month, (day,), year, say.american), Place.of(found))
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
    return _in_either_order(found, _year(found["year"]), say)


@rule(r"\d", rf"(?P<first>\d\d?)/(?P<second>20\d\d|\d\d?)(?!/|[.,]\d){TOKEN_END}")
def short(found: re.Match[str], say: Speaker) -> str | None:
    """A day and month, or a card's expiry. Without a cue, 3/4 is a fraction."""
    place, (first, second) = Place.of(found), found.groups()
    is_expiry = len(first + second) == 4 and place.follows(_EXPIRY, 4) and int(second) > 20
    if _exists(int(first)) and (len(second) == 4 or is_expiry):
        return say.date(Date(int(first), year=_year(second)), place)
    if found[0] == "24/7" or len(second) == 4 or place.next_word in cues.COUNTED or place.next_word == "of":
        return None
    if found[0] in ("1/2", "1/3", "2/3", "1/4", "3/4"):
        is_date = place.previous_word == "on" or place.follows(_DATE_LABELS, 3)
        return _in_either_order(found, None, say) if is_date else None
    padded = first[0] == "0" or second[0] == "0"
    cued = place.follows(_BEFORE_DATES, 1) or place.follows(_DATE_LABELS, 3)
    return _in_either_order(found, None, say) if padded or cued or place.next_word in _AFTER_DATES else None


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
    rf"{_MONTH}(?:\.? ?{_DAYS}(?![-/]\d\d?[-/]){_NO_MORE})?(?:{_YEAR})?(?<=[\dtdhTDH])(?(days)|(?<=\d))",
)
def month_first(found: re.Match[str], say: Speaker) -> str | None:
    return _named(found, say, month_first=True)


@rule("-—", rf"[-—](?= ?(?:\d\d?[-/.]\d\d?[-/.]\d|{_DAY} ?{_MONTH_NAME}|{_MONTH_NAME}\.? \d))")
def until(found: re.Match[str], say: Speaker) -> str | None:
    """The dash between two dates."""
    return say.to if _DATE_BEFORE.search(Place.of(found).text_before(22)) else None


@rule(r"\d", rf"(?P<first>(?:19|20)\d\d) ?[-—/] ?(?P<last>(?:19|20)?\d\d)(?![-/]\d){_NO_MORE}")
def years(found: re.Match[str], say: Speaker) -> str | None:
    first, last = int(found["first"]), int(found["last"])
    if (
        Place.of(found).follows(cues.CODES | cues.NUMBER | cues.AMOUNTS, 2)
        and last - first != 1
        and last > 99
    ):
        return None
    if last > first:
        return f"{say.year(first)} {say.to} {say.year(last)}"
    if last == (first + 1) % 100:  # a financial year
        return f"{say.year(first)} {say.cardinal(last)}"
    return f"{say.year(first)} {say.to} {say.cardinal(last)}" if first % 100 < last < 100 else None


@rule(
    "JFMASONDTW",
    rf"(?P<first>{_NAME})\b"
    rf"(?:\.?(?P<link> ?[-—] ?| to | से | and | & |/)(?P<last>{_NAME})\b)?"
    rf"(?:(?<![a-z]{{5}})(?<!May){ABBREVIATION_DOT})?",
)
def names(found: re.Match[str], say: Speaker) -> str | None:
    """Mon-Fri, and a short month or day that stands alone."""
    first = _SHORT_NAMES.get(found["first"], found["first"])
    if found["last"]:
        link = found["link"].strip()
        link = {"-": say.to, "—": say.to, "&": "and", "/": "or"}.get(link, link)
        return f"{first} {link} {_SHORT_NAMES.get(found['last'], found['last'])}"
    dated = re.match(r"[,:.]? \d|,? [A-Z][a-z]{2,8}\.? \d", found.string[found.end() : found.end() + 16])
    if found["first"] in _AMBIGUOUS and not (dated or Place.of(found).previous_word in ("on", "every", "of")):
        return None
    return first if first != found["first"] else None
