"""What every language must be able to say, and the part of it that they all say alike."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from vartalaap.text.normalise.place import Place
from vartalaap.text.normalise.things import Clock, Currency, Date, Noun, Number

TOLL_FREE = ("1800", "1860")
# A longer number is easier to follow digit by digit.
_LONGEST_CARDINAL = 15
_BETWEEN = re.compile(r"(?ai:\b(?:between|b/w)(?: the)? )$")


class Speaker(ABC):
    """Methods return words between spaces, with a comma for a pause and a capital for a letter's name."""

    american = False
    digit_names: Sequence[str]
    phone_groups: Sequence[int] = (5, 5)

    @abstractmethod
    def choose(self, english: str, hindi: str) -> str: ...

    @abstractmethod
    def cardinal(self, value: int) -> str: ...

    @abstractmethod
    def ordinal(self, value: int, hindi_ending: str) -> str: ...

    @abstractmethod
    def year(self, value: int) -> str: ...

    @abstractmethod
    def door(self, digits: str) -> str:
        """A flat, room or house number of three or four digits."""

    @abstractmethod
    def fraction(self, whole: int, above: int, below: int, place: Place) -> str: ...

    @abstractmethod
    def noun(self, noun: Noun, is_one: bool, place: Place) -> str: ...

    @abstractmethod
    def date(self, date: Date, place: Place) -> str: ...

    @abstractmethod
    def time(self, clock: Clock, place: Place) -> str: ...

    @abstractmethod
    def time_range(self, first: Clock, last: Clock, link: str, place: Place) -> str: ...

    def to(self, place: Place) -> str:
        """The dash of a range that starts at this place."""
        return self.choose("and" if _BETWEEN.search(place.text_before(13)) else "to", "से")

    @property
    def minus(self) -> str:
        return self.choose("minus", "माइनस")

    def key(self, key: str) -> str:
        """The phone's * or #."""
        return "star" if key == "*" else "pound" if self.american else "hash"

    def number(self, number: Number) -> str:
        if len(number.whole) > _LONGEST_CARDINAL:
            whole = self.code(number.whole)
        else:
            whole = self.cardinal(int(number.whole)) if number.whole else ""
        if not number.decimals:
            return whole
        decimals = " ".join(self.cardinal(int(digit)) for digit in number.decimals)
        return f"{whole} {self.choose('point', 'दशमलव')} {decimals}"

    def numeral(self, digits: str) -> str:
        """A number that is a label: said as a number if it is short, and otherwise as a code."""
        return self.cardinal(int(digits)) if len(digits) <= 2 and digits[0] != "0" else self.code(digits)

    def scaled(self, number: Number, scale: str) -> str:
        return f"{self.number(number)} {scale}"

    def money(self, amount: Number, currency: Currency, place: Place) -> str:
        if currency.hundredth is None or len(amount.decimals.rstrip("0")) > 2:
            return self.measure(amount, currency.main, place)
        main = self.measure(Number(amount.whole or "0"), currency.main, place)
        if not amount.decimals.strip("0"):
            return main
        change = self.measure(Number(amount.decimals.ljust(2, "0")[:2]), currency.hundredth, place)
        return f"{main} {self.choose('and', '')} {change}" if amount.whole.strip("0") else change

    def measure(self, amount: Number, unit: Noun, place: Place) -> str:
        is_one = amount.whole.lstrip("0") == "1" and not amount.decimals
        return f"{self.number(amount)} {self.noun(unit, is_one, place)}"

    def digits(self, digits: str) -> str:
        """Digit by digit, in one breath."""
        return " ".join([self.digit_names[int(digit)] for digit in digits])

    def code(self, digits: str) -> str:
        """Digit by digit, with a pause after every few."""
        return ", ".join(map(self.digits, self.groups(digits)))

    def groups(self, digits: str) -> Iterator[str]:
        start = 0
        for size in self._group_sizes(digits):
            yield digits[start : start + size]
            start += size

    def _group_sizes(self, digits: str) -> Sequence[int]:
        length = len(digits)
        if length == 11 and digits.startswith(TOLL_FREE):
            return (4, 3, 4)
        if length <= 5:
            return (length,)
        if length == 10:
            return self.phone_groups
        threes = -length % 4
        return [3] * threes + [4] * ((length - 3 * threes) // 4)
