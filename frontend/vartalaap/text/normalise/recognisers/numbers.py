"""Numbers that carry no unit."""

import re

from vartalaap.text.normalise.patterns import TOKEN_END, WORD_END
from vartalaap.text.normalise.place import Place, word_set
from vartalaap.text.normalise.recognisers import cues, units
from vartalaap.text.normalise.recognisers.amounts import NUMBER, UNIT
from vartalaap.text.normalise.recognisers.grammar import is_named
from vartalaap.text.normalise.recognisers.roles import Role, role_of
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import Speaker, english_numbers
from vartalaap.text.normalise.things import Number

_ROMANISED_ENDINGS = {"a": "ा", "i": "ी", "e": "े"}
# Matched backwards, so that it stops at the nearest quotation mark.
_OPEN_QUOTE = re.compile(r'[^"“”]*+(?:“|"(?![\w.,!?।]))')
_DAY_OF_MONTH = word_set("तारीख तारिख tarikh tareekh taarikh")
_LISTED = word_set("rooms flats seats beds counters pages")
_TEMPERATURES = word_set("temp temperature fever high low तापमान बुखार bukhar")
_BEFORE_DECADES = word_set("the early late mid my your his her their our and or")


@rule(r"\d.", NUMBER)
def bare(found: re.Match[str], say: Speaker) -> str:
    digits, place = found[0], Place.of(found)
    if not digits.isdigit():
        return _punctuated(digits, place, say)
    match role_of(digits, place, say.american):
        case Role.CODE:
            return say.code(digits)
        case Role.DOOR:
            return say.door(digits)
        case Role.YEAR:
            return say.year(int(digits))
        case Role.COUNT:
            return say.number(Number(digits))


def _punctuated(number: str, place: Place, say: Speaker) -> str:
    """Commas make a quantity, except in "OTP 482,913" and "rooms 101,102"."""
    if "." not in number and place.next_word not in cues.COUNTED:
        if is_named(place, cues.SECRETS):
            return say.code(number.replace(",", ""))
        if place.previous_word.lower() in _LISTED and re.fullmatch(r"[1-9]\d\d(?:,[1-9]\d\d)+", number):
            return ", ".join(map(say.door, number.split(",")))
    return say.number(Number.parse(number))


@rule(
    r"\d",
    rf"(?P<value>\d{{1,3}}(?:,\d{{3}})?|\d{{4,6}})(?:(?ai:st|nd|rd|th){TOKEN_END}"
    rf"|(?:[ -]?व(?=[ाीे][ँं])|व|(?<=1)ल|(?<=[23])र|(?<=4)थ|(?<=6)[ठट])(?P<vowel>[ाीे])[ँं]?{WORD_END}"
    rf"|[vw](?P<romanised>[aie])[aie]?n?{TOKEN_END})",
)
def ordinal(found: re.Match[str], say: Speaker) -> str:
    ending = found["vowel"] or _ROMANISED_ENDINGS.get(found["romanised"], "")
    value = int(found["value"].replace(",", ""))
    if not ending and Place.of(found).next_word in _DAY_OF_MONTH:  # Hindi counts the days of a month
        return say.choose(say.ordinal(value, ""), say.cardinal(value))
    return say.ordinal(value, ending)


@rule(r"\d", rf"(?P<value>(?:1\d|20)?\d0)'?s{TOKEN_END}")
def decade(found: re.Match[str], say: Speaker) -> str | None:
    place, value = Place.of(found), int(found["value"])
    is_seconds = value < 100 and place.text_before(1) != "'" and not place.follows(_BEFORE_DECADES, 1)
    return None if is_seconds or not value else re.sub("y$", "ie", english_numbers.year(value)) + "s"


@rule(
    r"\d",
    rf"(?P<sizes>{NUMBER}(?:(?: ?[x×] ?|X|\*){NUMBER}){{1,3}})(?: ?(?P<unit>{UNIT}))?{TOKEN_END}"
    rf"|(?P<times>{NUMBER})[x×]{TOKEN_END}",
)
def dimensions(found: re.Match[str], say: Speaker) -> str | None:
    """10x12 ft and 24x7, and the multiple in "5x points"."""
    if found["times"]:
        return f"{say.number(Number.parse(found['times']))} {say.choose('times', 'गुना')}"
    sizes = re.split(" ?[xX×*] ?", found["sizes"])
    if any(len(size) > 4 or re.match(r"0\d", size) for size in sizes):
        return None
    if sizes == ["24", "7"]:
        return round_the_clock(say)
    is_product = Place.of(found).text_after(2).strip().startswith("=")
    link = say.choose(" times ", " गुणा ") if is_product else say.choose(" by ", " बाय ")
    unit = units.unit_named(found["unit"] or "")
    said = link.join(say.number(Number.parse(size)) for size in sizes)
    return f"{said} {say.noun(unit, False, Place.of(found))}" if unit else said


def round_the_clock(say: Speaker) -> str:
    return "twenty four seven" if say.american else "twenty four by seven"


@rule(r"\d", r"(?P<degrees>\d{1,3}(?:\.\d\d?)?) ?(?P<scale>[CF])(?![\w'-])")
def temperature(found: re.Match[str], say: Speaker) -> str | None:
    """Without its degree sign; 14C alone is a seat."""
    degrees, place = Number.parse(found["degrees"]), Place.of(found)
    if not (degrees.decimals or place.follows(_TEMPERATURES, 4)):
        return None
    return say.measure(degrees, units.UNITS["°" + found["scale"].lower()], place)


@rule(r"\d", r"(?P<paise>\d\d?)p\b(?![.-]\w)")
def paise(found: re.Match[str], say: Speaker) -> str | None:
    return None if say.american else say.measure(Number(found["paise"]), units.PAISA, Place.of(found))


@rule(r"\d", r"(?P<feet>[1-9])' ?(?P<inches>1[01]|\d)(?:[\"”]|'')")
def height(found: re.Match[str], say: Speaker) -> str:
    feet = say.measure(Number(found["feet"]), units.UNITS["ft"], Place.of(found))
    return f"{feet} {say.measure(Number(found['inches']), units.INCH, Place.of(found))}"


@rule(
    r'"”i',
    r'(?<=\d)(?:["”]|in\b)|(?:(?<=ft \d )|(?<=x \d )|(?<=x \d\d ))in\b(?! the)'
    r"|(?<=\d )in(?:\.(?= [a-z])|(?= (?:long|wide|tall|high|deep|x)\b))",
)
def inch_mark(found: re.Match[str], say: Speaker) -> str | None:
    place = Place.of(found)
    closes_quote = found[0] in '"”' and _OPEN_QUOTE.match(place.text_before(200)[::-1])
    return None if closes_quote else say.noun(units.INCH, False, place)


@rule(r"\d", r"\d++(?:\.\d++){2,}")
def dotted(found: re.Match[str], say: Speaker) -> str:
    """A version, a clause or a network address."""
    parts = found[0].split(".")
    link = " dot " if len(parts) == 4 else " point "
    return link.join(say.numeral(part) for part in parts)


@rule(r"\d", r"(?:[1-9]\d{0,2}:){1,3}[1-9]\d{0,2}(?![\d:]|[.,]\d)")
def ratio(found: re.Match[str], say: Speaker) -> str:
    return say.choose(" to ", " अनुपात ").join(say.cardinal(int(part)) for part in found[0].split(":"))
