"""English as said inside Hinglish, in India and in the United States."""

from collections.abc import Iterator
from itertools import groupby

from vartalaap.text.normalise.patterns import listed
from vartalaap.text.normalise.place import STOP, Place
from vartalaap.text.normalise.speakers import english_numbers as numbers
from vartalaap.text.normalise.speakers.speaker import Speaker
from vartalaap.text.normalise.things import Clock, Date, Noun

MONTHS = listed("January February March April May June July August September October November December")


class English(Speaker):
    """With lakh and crore, and the day before the month."""

    digit_names = numbers.SMALL
    scales = numbers.INDIAN

    def choose(self, english: str, hindi: str) -> str:
        return english

    def cardinal(self, value: int) -> str:
        return numbers.cardinal(value, self.scales)

    def ordinal(self, value: int, hindi_ending: str) -> str:
        return numbers.ordinal(value, self.scales)

    def year(self, value: int) -> str:
        return numbers.year(value)

    def door(self, digits: str) -> str:
        return numbers.in_pairs(int(digits))

    def fraction(self, whole: int, above: int, below: int, place: Place) -> str:
        part = {2: "half", 4: "quarter"}.get(below) or numbers.ordinal(below)
        if above > 1:
            part = f"{self.cardinal(above)} {part}s"
        elif whole:
            part = f"{'a' if below <= 4 else 'one'} {part}"
        elif below > 2:
            part = f"one {part}"
        return f"{self.cardinal(whole)} and {part}" if whole else part

    def noun(self, noun: Noun, is_one: bool, place: Place) -> str:
        article = place.previous_word
        is_article = article in ("a", "an", "An") or (
            article == "A" and place.before(20)[1:2] in ([], [STOP])
        )
        describes = is_article and place.next_word  # a five dollar fee
        return noun.one if is_one or describes else noun.many

    def date(self, date: Date, place: Place) -> str:
        month, days = MONTHS[date.month - 1], f" {self.to(place)} ".join(map(numbers.ordinal, date.days))
        said = f"{month} {days}" if date.month_first or not days else self._day_first(days, month, place)
        return said if date.year is None else f"{said} {self.year(date.year)}"

    def time(self, clock: Clock, place: Place) -> str:
        needs_oclock = not (clock.minute or clock.half or clock.baje or place.next_word in ("o", "noon"))
        return self._face(clock, "o'clock" if needs_oclock else "")

    def time_range(self, first: Clock, last: Clock, link: str, place: Place) -> str:
        return f"{self._face(first)} {link} {self.time(last, place)}"

    def _day_first(self, days: str, month: str, place: Place) -> str:
        return f"{days} {month}"

    def _face(self, clock: Clock, oclock: str = "") -> str:
        minutes = numbers.last_pair(clock.minute) if clock.minute else oclock
        half = f"{clock.half} M" if clock.half else ""
        plural = "s" if clock.second > 1 else ""
        seconds = f"and {self.cardinal(clock.second)} second{plural}" if clock.second else ""
        return f"{self.cardinal(clock.hour)} {minutes} {seconds} {half} {clock.baje}"


class Indian(English):
    """Says "double" and "triple" for repeated digits."""

    def digits(self, digits: str) -> str:
        said = []
        for digit, run in groupby(digits):
            left = len(list(run))
            while left:
                taken = 2 if left == 4 else min(left, 3)
                said.append(("", "double ", "triple ")[taken - 1] + self.digit_names[int(digit)])
                left -= taken
        return " ".join(said)

    def groups(self, digits: str) -> Iterator[str]:
        """A pause moves on a little rather than part a double, and leaves no digit on its own."""
        start = planned = 0
        for group in super().groups(digits):
            end = planned = planned + len(group)
            while end < min(len(digits), planned + 4) and digits[end] == digits[end - 1]:
                end += 1
            if end == len(digits) - 1:
                end += 1
            if end > start:
                yield digits[start:end]
                start = end


class American(English):
    american = True
    scales = numbers.WESTERN
    phone_groups = (3, 3, 4)

    def _day_first(self, days: str, month: str, place: Place) -> str:
        return f"{'' if place.previous_word.lower() == 'the' else 'the'} {days} of {month}"
