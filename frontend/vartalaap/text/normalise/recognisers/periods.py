"""Stretches of time, and the short names of months and days."""

import re

from vartalaap.text.normalise.patterns import ABBREVIATION_DOT, WEEKDAY, any_of
from vartalaap.text.normalise.place import Place
from vartalaap.text.normalise.recognisers import cues
from vartalaap.text.normalise.recognisers.dates import DAY, MONTH_NAME, NO_MORE
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import Speaker, english, hindi

_SHORT_NAMES = {name[:3]: name for name in (*english.MONTHS, *WEEKDAY.split("|"))} | {
    "Sept": "September",
    "Tues": "Tuesday",
    "Thur": "Thursday",
    "Thurs": "Thursday",
}
# These are also words or people's names.
_AMBIGUOUS = frozenset(("Jan", "Mar", "May", "Jun", "Mon", "Wed", "Sat", "Sun"))
_ORDINAL = r"\d\d?(?:st|nd|rd|th)\b"
_NOON = r"(?ai:noon|midnight)\b"
_MOMENT_BEFORE = re.compile(
    rf"(?:(?:{DAY} ?)?{MONTH_NAME}\.?(?: {DAY})?(?:,? \d{{4}})?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|{_ORDINAL}"
    rf"|(?P<time>(?:12 )?{_NOON}|[\d:]{{1,5}} ?(?ai:[ap]\.?m\.?|बजे)"
    rf"|{any_of(hindi.DAY_PARTS)} [\d:]{{1,5}})) ?$"
)
_NAME = any_of({*_SHORT_NAMES, *_SHORT_NAMES.values()})


@rule(
    "-—",
    rf"[-—](?= ?(?:\d\d?[-/.]\d\d?[-/.]\d|{DAY} ?{MONTH_NAME}|{MONTH_NAME}\.? \d|(?<=[tdh][-—]){_ORDINAL}"
    rf"|(?P<time>(?:12 )?{_NOON}|[\d:]{{1,5}} ?(?ai:[ap]\.?m)\b|{any_of(hindi.DAY_PARTS)} \d)))",
)
def until(found: re.Match[str], say: Speaker) -> str | None:
    """The dash between two dates, two times or two ordinals; "5 May - 2 PM" is no range."""
    earlier = _MOMENT_BEFORE.search(found.string, max(found.start() - 24, 0), found.start())
    if not earlier or bool(earlier["time"]) != bool(found["time"]):
        return None
    return say.to(Place.of(earlier))


@rule(r"\d", rf"(?P<first>(?:19|20)\d\d) ?[-—/] ?(?P<last>(?:19|20)?\d\d)(?![-/]\d){NO_MORE}")
def years(found: re.Match[str], say: Speaker) -> str | None:
    first, last, place = int(found["first"]), int(found["last"]), Place.of(found)
    if place.follows(cues.CODES | cues.NUMBER | cues.AMOUNTS, 2) and last - first != 1 and last > 99:
        return None
    if last > first:
        return f"{say.year(first)} {say.to(place)} {say.year(last)}"
    if last == (first + 1) % 100:  # a financial year
        return f"{say.year(first)} {say.cardinal(last)}"
    return f"{say.year(first)} {say.to(place)} {say.cardinal(last)}" if first % 100 < last < 100 else None


@rule(
    "JFMASONDTW",
    rf"(?P<first>{_NAME})\b"
    rf"(?:\.?(?P<link> ?[-—] ?| to | से | and | & |/)(?P<last>{_NAME})\b)?"
    rf"(?:(?<![a-z]{{5}})(?<!May){ABBREVIATION_DOT})?",
)
def names(found: re.Match[str], say: Speaker) -> str | None:
    """Mon-Fri, and a short month or day that stands alone."""
    first, place = _SHORT_NAMES.get(found["first"], found["first"]), Place.of(found)
    if found["last"]:
        link = found["link"].strip()
        link = say.to(place) if link in "-—" else {"&": "and", "/": "or"}.get(link, link)
        return f"{first} {link} {_SHORT_NAMES.get(found['last'], found['last'])}"
    dated = re.match(r"[,:.]? \d|,? [A-Z][a-z]{2,8}\.? \d", place.text_after(16))
    if found["first"] in _AMBIGUOUS and not (dated or place.previous_word in ("on", "every", "of")):
        return None
    return first if first != found["first"] else None
