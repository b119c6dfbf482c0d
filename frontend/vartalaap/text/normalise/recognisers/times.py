"""Times of day."""

import re

from vartalaap.text.normalise.patterns import ABBREVIATION_DOT, TOKEN_END, WORD_END
from vartalaap.text.normalise.place import Place, word_set
from vartalaap.text.normalise.recognisers import units
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import Speaker
from vartalaap.text.normalise.speakers.hindi import DAY_PARTS, POSTPOSITIONS
from vartalaap.text.normalise.things import Clock, Number

_MARK_AHEAD = r"(?=\d\d?(?:[:.]\d|(?:\d\d)? ?[AaPpBbबएप]))"
_RATIOS = word_set("ratio split अनुपात")
_DAYS = word_set("today tomorrow tonight sharp")


def _clock(n: int, short_half: str = "(?!)") -> str:
    """`short_half` says where a lone a or p is enough."""
    return (
        rf"(?P<hour{n}>[012]?\d)(?:(?P<mark{n}>[:.]|(?=(?:15|30|45) ?(?ai:[ap]m)\b))"
        rf"(?P<minute{n}>[0-5]\d)(?::(?P<second{n}>[0-5]\d))?)?"
        rf"(?![:.,]?\d)(?: ?(?P<half{n}>[AaPp])(?:[Mm]\b|\. ?[Mm]\b{ABBREVIATION_DOT}|{short_half})"
        rf"| ?(?P<hindi_half{n}>ए|पी)\.? ?एम{WORD_END})?"
        rf"(?: ?(?P<baje{n}>बजे|(?ai:baje)){WORD_END}|(?<=:\d\d) ?(?P<hours{n}>(?ai:hrs|hours))\b)?"
    )


def _is_marked(found: re.Match[str], n: int) -> bool:
    """Whether this can only be a time: 9.15 and 9 might be plain numbers."""
    return bool(found[f"mark{n}"] == ":" or found[f"half{n}"] or found[f"hindi_half{n}"] or found[f"baje{n}"])


def _is_placed_as_time(place: Place) -> bool:
    """As in "सुबह 10.30 पर" and "at 9.30 tomorrow"."""
    previous = place.previous_word.lower()
    if previous in ("at", "by"):
        return place.next_word in _DAYS
    return previous in DAY_PARTS and place.next_word in POSTPOSITIONS


def _parse(found: re.Match[str], n: int) -> Clock | None:
    hour, minute, second = (int(found[f"{name}{n}"] or 0) for name in ("hour", "minute", "second"))
    half = (found[f"half{n}"] or {"ए": "A", "पी": "P"}.get(found[f"hindi_half{n}"], "")).upper()
    if hour > 24:
        return None
    if not 1 <= hour <= 12 or (found[f"hours{n}"] and not half):  # the 24-hour clock
        half = "P" if 12 <= hour < 24 else "A"
    return Clock(hour % 12 or 12, minute, second, half, found[f"baje{n}"] or "")


@rule(r"\d", rf"{_MARK_AHEAD}{_clock(1)}(?:{TOKEN_END}|(?=Z\b))")
def time(found: re.Match[str], say: Speaker) -> str | None:
    place = Place.of(found)
    is_time = _is_marked(found, 1) or (found["mark1"] and _is_placed_as_time(place))
    if not is_time or (clock := _parse(found, 1)) is None:
        return None
    if not clock.half and (place.next_word in _RATIOS or place.follows(_RATIOS, 3)):
        return None
    return say.time(clock, place)


@rule(
    r"\d",
    _clock(1, r"(?<=\d[ap])(?=-[\d:]{1,5}[ap]\b)")
    + rf"(?: ?[-—] ?| (?P<link>to|से|se) ){_MARK_AHEAD}"
    + _clock(2, r"(?(half1)(?<=\d[ap])|(?!))")
    + TOKEN_END,
)
def time_range(found: re.Match[str], say: Speaker) -> str | None:
    if not _is_marked(found, 2) or (first := _parse(found, 1)) is None or (last := _parse(found, 2)) is None:
        return None
    place = Place.of(found)
    if found["link"] == "to" and say.to(place) == "से":  # the writer's own word stays
        return None
    if not _is_marked(found, 1) and int(found["hour1"]) > 12:
        return None
    return say.time_range(first, last, found["link"] or say.to(place), place)


@rule(
    r"\d",
    rf"(?:(?P<hours>[1-9]):(?P<minutes>[0-5]\d) ?(?:hours?|hrs?|घंटे|घंटा|ghante)"
    rf"|(?P<whole_minutes>\d\d?):(?P<seconds>[0-5]\d) ?(?:minutes|mins?|मिनट)){WORD_END}",
)
def duration(found: re.Match[str], say: Speaker) -> str:
    parts = zip(found.groups(), ("hr", "min", "min", "sec"), strict=True)
    place = Place.of(found)
    said = [
        say.measure(Number(digits), units.UNITS[unit], place)
        for digits, unit in parts
        if digits and int(digits)
    ]
    return " ".join(said) or say.measure(Number("0"), units.UNITS["min"], place)


@rule("012", r"(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5]\d) ?(?ai:hrs|hours)\b")
def military(found: re.Match[str], say: Speaker) -> str | None:
    """Tells "at 1830 hrs" from "lasts 1500 hours"."""
    hour, place = int(found["hour"]), Place.of(found)
    if hour > 9 and place.previous_word != "at" and place.next_word not in ("पर", "par"):
        return None
    return say.time(Clock(hour % 12 or 12, int(found["minute"]), half="AP"[hour // 12]), place)
