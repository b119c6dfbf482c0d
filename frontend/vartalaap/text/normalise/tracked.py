"""Text that remembers, through every rewrite, where each of its characters came from."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

Replacement = str | Callable[[re.Match[str]], str]


class Tracked(NamedTuple):
    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str, first: int = 0) -> "Tracked":
        return cls(text[first:], range(first, len(text)), range(first + 1, len(text) + 1))

    def index_of(self, original: int) -> int:
        """Where the text from this place of the original onwards now starts."""
        return bisect_left(self.starts, original)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the original text behind `text[start:end]`."""
        return self.starts[start], self.ends[end - 1]

    def replace(self, pattern: re.Pattern[str], replacement: Replacement) -> "Tracked":
        """Like `pattern.sub`, for a pattern that never matches nothing."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        copied = 0
        for found in pattern.finditer(self.text):
            new = replacement if isinstance(replacement, str) else replacement(found)
            if new == found[0]:
                continue
            start, end = found.span()
            pieces += self.text[copied:start], new
            starts += self.starts[copied:start]
            ends += self.ends[copied:start]
            if found.lastgroup and found[found.lastgroup] == new:  # only the marks around it were removed
                starts += self.starts[slice(*found.span(found.lastgroup))]
                ends += self.ends[slice(*found.span(found.lastgroup))]
            else:
                starts += [self.starts[start]] * len(new)
                ends += [self.ends[end - 1]] * len(new)
            copied = end
        if not pieces:
            return self
        starts += self.starts[copied:]
        ends += self.ends[copied:]
        return Tracked("".join(pieces) + self.text[copied:], starts, ends)
