"""A recogniser is a pattern, and a function that reads out what the pattern has found."""

import re
from collections.abc import Callable
from typing import NamedTuple

from vartalaap.text.normalise.speakers import Speaker

# Returns None if, on a closer look, the match is something else.
Reader = Callable[[re.Match[str], Speaker], str | None]


class Rule(NamedTuple):
    first: re.Pattern[str]
    pattern: re.Pattern[str]
    read: Reader


def rule(first: str, pattern: str) -> Callable[[Reader], Rule]:
    """`first` is a character class: the pattern is tried only on tokens that start with one of those."""
    return lambda read: Rule(re.compile(f"[{first}]"), re.compile(pattern), read)
