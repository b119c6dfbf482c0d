"""Rewriting one spelling of sounds as another."""

import re
from collections.abc import Callable


def rewriter(table: dict[str, str]) -> Callable[[str], str]:
    """A function that replaces the table's keys in one pass, the longest match first."""
    keys = re.compile("|".join(map(re.escape, sorted(table, key=len, reverse=True))))
    return lambda sounds: keys.sub(lambda found: table[found[0]], sounds)


def pairs(table: str) -> dict[str, str]:
    """A table that is written as `key=value key=value`."""
    return dict(entry.split("=") for entry in table.split())
