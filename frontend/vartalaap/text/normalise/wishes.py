"""The places in a cleaned text where the caller has said how to read: by a tag, or in a dictionary."""

import re
from bisect import bisect_right

from vartalaap.text.normalise.dictionary import Dictionary
from vartalaap.text.normalise.speakers import Speaker
from vartalaap.text.normalise.tags import Tags
from vartalaap.text.normalise.tracked import Tracked

_NUMBER = re.compile(r"\d+(?:[,.]\d+)*")


class Wishes:
    def __init__(self, source: Tracked, start: int, tags: Tags, dictionary: Dictionary) -> None:
        self.mentions = {mention.start: mention for mention in dictionary.mentions(source.text, start)}
        self.numbers = {
            number.start(): number
            for span in tags.digit_spans
            for number in _NUMBER.finditer(source.text, *map(source.index_of, span))
        }
        breaks = (source.index_of(pause.at) for pause in tags.breaks)
        self._walls = sorted({*self.numbers, *breaks, len(source.text)})

    def wall_after(self, start: int) -> int:
        """No reading runs on over a break, or into digits that are to be said one by one."""
        return self._walls[bisect_right(self._walls, start)]


def digit_by_digit(number: str, say: Speaker) -> str:
    """Plainer than `say.code`, which may say "double five"."""
    parts = (
        ", ".join(" ".join(say.digit_names[int(digit)] for digit in group) for group in say.groups(part))
        for part in number.replace(",", "").split(".")
    )
    return f" {say.choose('point', 'दशमलव')} ".join(parts)
