"""Letters and digits together: ids, and vehicle, flight and seat numbers."""

import re

from vartalaap.text.normalise.capitals import is_acronym
from vartalaap.text.normalise.patterns import TOKEN_END
from vartalaap.text.normalise.place import Place, word_set
from vartalaap.text.normalise.recognisers import cues
from vartalaap.text.normalise.recognisers.grammar import is_named
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import Speaker, english_numbers

_RUN = re.compile(r"[A-Za-z]+|\d+")
_WORD = re.compile(r"[A-Z]{3,}|[A-Z][a-z]{3,}")
_SEPARATOR = re.compile("[-/_]")
_DOOR = re.compile(r"[A-Za-z]-?[1-9]\d\d|[1-9]\d\d-?[A-Za-z]")
_ORDINAL_AFTER_WORD = re.compile(r"[A-Za-z][a-z]+\d\d?(?:st|nd|rd|th|am|pm)")
_PLATE_STATE = (
    "(?:A[NPRS]|BR|C[GH]|D[DLN]|G[AJ]|H[PR]|J[HK]|K[AL]|L[AD]|M[HLNPZ]|NL|O[DR]|P[BY]|RJ|SK|T[GNRS]"
    "|U[AKP]|WB)"
)
_CARRIERS = word_set("ai 6e sg qp ix ua aa dl ek")
_SHORT_WORDS = word_set("is at on in to of by or no do if it we se ka ki ke ko")
_TYPED = cues.SECRETS | word_set("code id pnr कोड")
_BOOKINGS = word_set("pnr confirmation reference locator")


def spell(code: str, say: Speaker) -> str:
    """Every letter and digit by its name."""
    return " ".join(say.code(run) if run.isdigit() else " ".join(run.upper()) for run in _RUN.findall(code))


@rule(
    r"A-Z\d",
    rf"(?:({_PLATE_STATE}[ -]?\d\d?)[ -]?([A-Z]{{1,3}}(?: [A-Z]{{1,2}})?)[ -]?(\d{{2,4}})"
    rf"|(\d\d ?BH) ?(\d{{4}}) ?([A-Z]{{1,2}})){TOKEN_END}",
)
def vehicle(found: re.Match[str], say: Speaker) -> str:
    return ", ".join(spell(part, say) for part in found.groups() if part)


@rule(r"A-Z\d", rf"(?P<carrier>[A-Z][A-Z\d]|\d[A-Z]) \d{{3,4}}(?!%|[,.:]\d){TOKEN_END}")
def flight(found: re.Match[str], say: Speaker) -> str | None:
    place = Place.of(found)
    is_flight = found["carrier"].lower() in _CARRIERS or place.follows(cues.ROUTES, 3)
    return spell(found[0], say) if is_flight and place.next_word not in cues.COUNTED else None


@rule("A-Z", rf"[A-Z]{{6}}{TOKEN_END}(?! [A-Z]{{2}})")
def booking_letters(found: re.Match[str], say: Speaker) -> str | None:
    """A booking's code is spelled even if it happens to look like a word."""
    place = Place.of(found)
    is_shouted = place.previous_word == "IS" or found[0] == "NUMBER"
    return spell(found[0], say) if not is_shouted and place.follows(_BOOKINGS, 3) else None


@rule("2-6", rf"(?:(?P<generation>[2-6])G|401\(k\)){TOKEN_END}")
def english_name(found: re.Match[str], say: Speaker) -> str:
    """Hindi speakers say these in English too."""
    generation = found["generation"]
    return f"{english_numbers.cardinal(int(generation))} G" if generation else "four oh one K"


@rule(
    r"A-Za-z\d",
    r"(?=[A-Za-z/_-]{0,40}+\d)(?=[\d/_-]{0,40}+[A-Za-z])"
    r"[A-Za-z\d]++(?:[-/_][A-Za-z\d]++){0,7}(?!(?<=\d)[,.:]\d)",
)
def alphanumeric(found: re.Match[str], say: Speaker) -> str | None:
    token, runs = found[0], _RUN.findall(found[0])
    if not _is_code(token, [run for run in runs if run.isalpha()]):
        return None
    # Seat 14A and vitamin B12 have a number in them; a code has only digits.
    is_label = len(runs) == 2 and not Place.of(found).follows(cues.CODES, 2)
    if is_label and _DOOR.fullmatch(token):
        return " ".join(say.door(run) if run.isdigit() else run.upper() for run in runs)
    return (" " if is_label else ", ").join(
        _say_part(part, is_label, say) for part in _SEPARATOR.split(token)
    )


@rule(
    r"A-Z\d",
    r"(?:(?P<digits>\d{4,8})(?![ ,-]?\d)|(?=[A-Z]{0,15}\d)(?=\d{0,15}[A-Z])[A-Z\d]{3,16})(?![A-Za-z\d@])",
)
def named(found: re.Match[str], say: Speaker) -> str | None:
    """What is called an OTP or a code is one, though it may look like an amount, a date or a measure."""
    place = Place.of(found)
    if found["digits"]:
        is_secret = is_named(place, cues.SECRETS) and place.next_word not in cues.MONEY
        return say.code(found[0]) if is_secret else None
    is_whole = not re.match(r"[-/_.,:#!$%&*][A-Za-z\d]", place.text_after(2))
    return _say_part(found[0], False, say) if is_whole and is_named(place, _TYPED) else None


def _is_code(token: str, letters: list[str]) -> bool:
    """As against a word and a number that touch: 10-digit, iPhone15, on5th, 50/hr, FY24-25, EMI-2500."""
    if (
        not letters
        or re.fullmatch(r"\d+/(?:[a-z]+|L)|[AF]Y[\d-]+", token)
        or token.partition("-")[0].lower() in cues.AMOUNTS
    ):
        return False
    if _ORDINAL_AFTER_WORD.fullmatch(token):
        return False
    if any(len(_RUN.findall(part)) > 2 for part in _SEPARATOR.split(token)):
        return not any(len(run) > 3 and run.islower() and not is_acronym(run.upper()) for run in letters[:2])
    return all(run.isupper() or (len(run) <= 2 and run.lower() not in _SHORT_WORDS) for run in letters)


def _say_part(part: str, is_label: bool, say: Speaker) -> str:
    runs = _RUN.findall(part)
    # SAVE20 starts with a word, but the DEMO of DEMO0001729 is four letters.
    may_hold_word = len(runs) == 1 or (len(runs) == 2 and min(map(len, runs)) <= 3)
    said = []
    for run in runs:
        if run.isdigit() and is_label:
            said.append(say.numeral(run))
        else:
            is_word = may_hold_word and _WORD.fullmatch(run) and not is_acronym(run.upper())
            said.append(run if is_word else spell(run, say))
    return " ".join(said)
