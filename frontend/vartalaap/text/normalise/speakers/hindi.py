"""Hindi numbers, with Hindi or English names for the digits of codes."""

from vartalaap.text.normalise.patterns import listed
from vartalaap.text.normalise.place import Place, word_set
from vartalaap.text.normalise.speakers import english_numbers
from vartalaap.text.normalise.speakers import hindi_numbers as numbers
from vartalaap.text.normalise.speakers.english import English
from vartalaap.text.normalise.speakers.speaker import Speaker
from vartalaap.text.normalise.things import Clock, Date, Noun, Number

MONTHS = listed("जनवरी फ़रवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर अक्टूबर नवंबर दिसंबर")
POSTPOSITIONS = word_set("का की के को से में पर पे तक वाला वाली वाले ka ki ke ko se me mein par pe tak wala wali")
DAY_PARTS = word_set("सुबह सवेरे तड़के दोपहर शाम रात subah dopahar dopehar shaam sham raat")
_FEMININE = word_set("tablet goli bottle plate बोतल किस्त रकम राशि खुराक")


class Hindi(Speaker):
    digit_names = numbers.BELOW_HUNDRED

    def choose(self, english: str, hindi: str) -> str:
        return hindi

    def cardinal(self, value: int) -> str:
        return numbers.cardinal(value)

    def ordinal(self, value: int, hindi_ending: str) -> str:
        return numbers.ordinal(value, hindi_ending) if hindi_ending else english_numbers.ordinal(value)

    def year(self, value: int) -> str:
        return numbers.year(value)

    def door(self, digits: str) -> str:
        return self.cardinal(int(digits)) if len(digits) == 3 else self.digits(digits)

    def scaled(self, number: Number, scale: str) -> str:
        if number.decimals.rstrip("0") == "5" and 1 < number.size < 99:
            return f"{numbers.with_quarters(int(number.size), 2)} {scale}"
        return super().scaled(number, scale)

    def fraction(self, whole: int, above: int, below: int, place: Place) -> str:
        if 0 < whole < 99 and below in (2, 4):
            return numbers.with_quarters(whole, above * 4 // below)
        if below == 2 and not whole:
            following = place.next_word
            if following.endswith("ी") or following in _FEMININE:
                return "आधी"
            return "आधे" if following.endswith("े") else "आधा"
        name = {3: "तिहाई", 4: "चौथाई"}.get(below) or f"बटा {self.cardinal(below)}"
        part = f"{self.cardinal(above)} {name}"
        return f"{self.cardinal(whole)} और {part}" if whole else part

    def noun(self, noun: Noun, is_one: bool, place: Place) -> str:
        # Before a postposition the singular sounds like the plural: एक रुपया, but एक रुपये का.
        return noun.hindi_one if is_one and noun.hindi_one and not _before_postposition(place) else noun.hindi

    def date(self, date: Date, place: Place) -> str:
        year = "" if date.year is None else self.year(date.year)
        return f"{' से '.join(map(self.cardinal, date.days))} {MONTHS[date.month - 1]} {year}"

    def time(self, clock: Clock, place: Place) -> str:
        return f"{self._opening(clock, place)} {self._face(clock, self._closing(clock, place))}"

    def time_range(self, first: Clock, last: Clock, link: str, place: Place) -> str:
        if not first.half and first.hour % 12 <= last.hour % 12:  # 2-4 PM: the afternoon is said first
            first, last = first._replace(half=last.half), last._replace(half="")
        start = self._face(first, "बजे" if first.baje or (first.half and last.half) else "")
        end = self._face(last, self._closing(last, place))
        return f"{self._opening(first, place)} {start} से {_day_part(last)} {end}"

    def _opening(self, clock: Clock, place: Place) -> str:
        already_said = clock.half and (place.follows(DAY_PARTS, 2) or place.next_word in DAY_PARTS)
        return "" if already_said else _day_part(clock)

    def _closing(self, clock: Clock, place: Place) -> str:
        if _is_round(clock):
            return "" if clock.minute and not clock.baje and place.next_word in ("पर", "par") else "बजे"
        ends_clause = place.next_word in ("", "है", "हैं", "hai", "हो", "हुए")
        return "पर" if clock.baje and not ends_clause and not _before_postposition(place) else ""

    def _face(self, clock: Clock, closing: str) -> str:
        if not _is_round(clock):
            seconds = f"{self.cardinal(clock.second)} सेकंड" if clock.second else ""
            said = f"{self.cardinal(clock.hour)} बजकर {self.cardinal(clock.minute)} मिनट {seconds}"
            return said if closing == "बजे" else f"{said} {closing}"
        if clock.minute:
            return f"{numbers.with_quarters(clock.hour, clock.minute // 15)} {closing}"
        return f"{self.cardinal(clock.hour)} {closing}"


class Mixed(Hindi):
    digit_names = english_numbers.SMALL

    def numeral(self, digits: str) -> str:
        return English().numeral(digits)


def _is_round(clock: Clock) -> bool:
    """Whether Hindi has a word for it; पौने तेरह is not a time."""
    return clock.minute % 15 == 0 and not clock.second and (clock.hour, clock.minute) != (12, 45)


def _before_postposition(place: Place) -> bool:
    return place.next_word in POSTPOSITIONS


def _day_part(clock: Clock) -> str:
    if not clock.half:
        return ""
    hour = clock.hour % 12
    if clock.half == "A":
        return "रात" if hour < 4 else "सुबह"
    return "दोपहर" if hour < 4 else "शाम" if hour < 8 else "रात"
