"""The two SSML tags that are obeyed: `<break>`, and `<say-as>` for digits. `markup` then removes them."""

import re
from typing import NamedTuple

from vartalaap.errors import ApiError

LONGEST_BREAK_S = 5
MOST_SILENCE_S = 60
LONGEST_SAY_AS = 200

_STRENGTHS_S = {"none": 0.0, "x-weak": 0.1, "weak": 0.25, "medium": 0.5, "strong": 0.75, "x-strong": 1.0}
_TAG = re.compile(
    r"(?i)<(?P<name>break|say-as)(?![\w-])(?:(?P<attributes>[^\S\n][^<>\n]{0,200})?/?(?P<closed>>))?"
)
_QUOTE = r"""\s*\\?["'“”‘’]?\s*"""
_TIME = re.compile(rf"(?i)\btime\s*={_QUOTE}(?P<amount>\d*\.?\d+)\s*(?P<unit>ms|s)\b")
_STRENGTH = re.compile(rf"(?i)\bstrength\s*={_QUOTE}([a-z-]+)")
_AS_DIGITS = re.compile(rf"(?i)\binterpret-as\s*={_QUOTE}(?:digits|characters|spell-out|telephone)\b")
_CONTENT = re.compile(rf"(?is)((?:(?!<say-as).){{0,{LONGEST_SAY_AS}}}?)</say-as[^\S\n]?>")
# What more text could still turn into a whole tag, a link or a closed `<say-as>`.
_UNFINISHED = re.compile(
    r"(?is)(?:<(?:[a-z/][^<>\n]{0,210})?|\[[^\[\]\n]{0,300}|\]\([^()\n]{0,500}"
    rf"|<say-as[^<>\n]{{0,201}}>(?:(?!</say-as[^\S\n]?>).){{0,{LONGEST_SAY_AS + 9}}})\Z"
)
_LONGEST_UNFINISHED = 510


class Break(NamedTuple):
    at: int
    seconds: float


class Tags(NamedTuple):
    breaks: list[Break]
    # The stretches whose digits are said one by one.
    digit_spans: list[tuple[int, int]]


def read_tags(text: str, start: int = 0) -> Tags:
    tags = Tags([], [])
    for tag in _TAG.finditer(text, start):
        if not tag["closed"]:
            raise ApiError(400, f"text: the <{tag['name'].lower()} at character {tag.start() + 1} has no >")
        if tag["name"].lower() == "break":
            tags.breaks.append(Break(tag.start(), _seconds(tag)))
        elif _AS_DIGITS.search(tag[0]):
            if not (content := _CONTENT.match(text, tag.end())):
                raise ApiError(
                    400,
                    f"text: the <say-as> at character {tag.start() + 1} needs its </say-as> "
                    f"within {LONGEST_SAY_AS} characters",
                )
            tags.digit_spans.append(content.span(1))
    if round(sum(pause.seconds for pause in tags.breaks), 3) > MOST_SILENCE_S:
        raise ApiError(400, f"text: the breaks add up to more than {MOST_SILENCE_S} s")
    return tags


def finished_part(text: str, start: int) -> str:
    """Text that is still being written, less any markup that is open at its end."""
    unfinished = _UNFINISHED.search(text, max(start, len(text) - _LONGEST_UNFINISHED))
    return text[: unfinished.start()] if unfinished else text


def _seconds(tag: re.Match[str]) -> float:
    attributes = (tag["attributes"] or "").strip().rstrip("/").strip()
    seconds = None if attributes else _STRENGTHS_S["medium"]
    if time := _TIME.search(attributes):
        seconds = float(time["amount"]) / (1000 if time["unit"].lower() == "ms" else 1)
    elif (strength := _STRENGTH.search(attributes)) and "time" not in attributes.lower():
        seconds = _STRENGTHS_S.get(strength[1].lower())
    if seconds is None or seconds > LONGEST_BREAK_S:
        raise ApiError(
            400,
            f"text: the <break> at character {tag.start() + 1} needs a time from 0 to {LONGEST_BREAK_S} s, "
            'as in <break time="500ms"/>',
        )
    return seconds
