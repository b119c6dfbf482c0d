"""The places in a cleaned text where the caller has said how to read: by a tag, or in a dictionary."""

import re
from bisect import bisect_right, insort

from vartalaap.text.normalise.dictionary import Dictionary
from vartalaap.text.normalise.recognisers.amounts import SCALE_WORD
from vartalaap.text.normalise.recognisers.phones import digit_groups
from vartalaap.text.normalise.speakers import Speaker
from vartalaap.text.normalise.tags import Tags
from vartalaap.text.normalise.tracked import Tracked

_NUMBER = re.compile(r"\d+(?:[,./]\d+)*")
# A break there waits for the end of the amount, or "₹5 lakh" would be five rupees.
_BEFORE_SCALE = re.compile(rf"(?:(?<=\d)|(?<=\d )) ?{SCALE_WORD}")


class Wishes:
    def __init__(self, source: Tracked, start: int, tags: Tags, dictionary: Dictionary) -> None:
        self._text = text = source.text
        self.mentions = {mention.start: mention for mention in dictionary.mentions(text, start)}
        self._numbers: dict[int, str] = {}
        breaks = (source.index_of(pause.at) for pause in tags.breaks)
        self._walls = [*(at for at in breaks if not _BEFORE_SCALE.match(text, at)), len(text)]
        for span in tags.digit_spans:
            self._force_digits(*map(source.index_of, span))

    def wall_after(self, start: int) -> int:
        """No reading runs on over a break, or into digits that are to be said one by one."""
        return self._walls[bisect_right(self._walls, start)]

    def digits_at(self, start: int, say: Speaker) -> str | None:
        """Those that the caller wants one by one. So too a code or a phone number with a break in it."""
        if len(self._walls) > 1 and start not in self._numbers:
            code = digit_groups.pattern.match(self._text, start)
            if code and code.end() > self.wall_after(start) and digit_groups.read(code, say):
                self._force_digits(*code.span())
        return self._numbers.get(start)

    def _force_digits(self, start: int, end: int) -> None:
        for number in _NUMBER.finditer(self._text, start, end):
            self._numbers[number.start()] = number[0]
            insort(self._walls, number.start())


def digit_by_digit(number: str, say: Speaker) -> str:
    """Plainer than `say.code`, which may say "double five"."""
    signs = {".": say.choose("point", "दशमलव"), "/": "slash"}
    return " ".join(
        signs.get(part)
        or ", ".join(" ".join(say.digit_names[int(digit)] for digit in group) for group in say.groups(part))
        for part in re.split("([./])", number.replace(",", ""))
    )
