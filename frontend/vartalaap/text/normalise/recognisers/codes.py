"""What is read character by character: phone numbers, masked accounts, vehicle numbers and ids."""

import re

from vartalaap.text.normalise.capitals import is_acronym
from vartalaap.text.normalise.patterns import TOKEN_END, WORD_END, any_of, listed
from vartalaap.text.normalise.place import Place
from vartalaap.text.normalise.recognisers import cues
from vartalaap.text.normalise.recognisers.roles import is_labelled_code
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import TOLL_FREE, Speaker, english_numbers

_RUN = re.compile(r"[A-Za-z]+|\d+")
_STATES = (
    "A[NPRS]|BR|C[GH]|D[DLN]|G[AJ]|H[PR]|J[HK]|K[AL]|L[AD]|M[HLNPZ]|NL|O[DR]|P[BY]|RJ|SK|T[GNRS]|U[AKP]|WB"
)
# A number that counts something is not the last group of the phone number before it.
_GROUP_END = rf"(?![:/,.]\d| ?%|[ -](?=\D)(?ai:{any_of(cues.COUNTED)}){WORD_END}){TOKEN_END}"
_LONGEST_SPOKEN_MASK = 4
_SHORT_WORDS = frozenset(listed("is at on in to of by or no se ka ki ke ko"))


def spell(code: str, say: Speaker) -> str:
    """Every letter and digit by its name."""
    return " ".join(say.code(run) if run.isdigit() else " ".join(run.upper()) for run in _RUN.findall(code))


@rule(
    r"\d+(",
    rf"(?P<plus>\(?\+ ?)?(?:\(?\d{{1,5}}\)[ -]?|\d{{1,12}}+(?: - |[ -]|(?P<dot>\.)(?=\d{{3}})))?"
    rf"(?:\(\d{{1,5}}\)[ -]?|\d{{1,12}}+(?(dot)\.|[ -])){{0,15}}\d{{1,15}}+{_GROUP_END}",
)
def digit_groups(found: re.Match[str], say: Speaker) -> str | None:
    groups = re.findall(r"\d+", found[0])
    length = sum(map(len, groups))
    if found["plus"]:
        if length < 7 and not (len(groups) == 1 and Place.of(found).follows(cues.CODES, 2)):
            return None
        if len(groups) == 1 and length == 12 and groups[0].startswith("91"):
            groups = ["91", groups[0][2:]]
    elif len(groups) == 1 or not _is_one_code(found, groups, length):
        return None
    if all(len(group) == 1 for group in groups):
        groups = ["".join(groups)]
    return f"{say.choose('plus', 'प्लस') if found['plus'] else ''} {', '.join(map(say.code, groups))}"


def _is_one_code(found: re.Match[str], groups: list[str], length: int) -> bool:
    if found["dot"]:
        return [len(group) for group in groups[-3:]] == [3, 3, 4]
    if found[0][0] == "(" and (")" not in found[0] or length < 8):
        return False
    if len(groups) > 2 and all(re.fullmatch(r"20[0-3]\d", group) for group in groups):  # a list of years
        return is_labelled_code(Place.of(found))
    if groups[0] in TOLL_FREE and length >= 7 and (length > 8 or "-" not in found[0]):
        return True
    is_round = all(group.endswith("0") for group in groups) and groups[-1].endswith("00")
    if is_round and length < 16 and groups[0][0] != "0":  # 10000-20000
        return length >= 10 and is_labelled_code(Place.of(found))
    if len(groups) > 2 and ("-" in found[0] or length == len(groups) or length >= 8):
        return True
    if len(groups[-1]) > 2 and (length >= 10 or any(group[0] == "0" for group in groups)):
        return True
    if len(groups) == 2 and [len(group) for group in groups] == [5, 4]:  # ZIP+4
        return True
    return length >= 4 and min(map(len, groups)) > 1 and is_labelled_code(Place.of(found))


@rule(r"*", r"\*\d{1,6}(?:\*\d{1,16}){0,5}#|\*\d{2,3}\b(?<!\d{4})(?![*,.]?\d)")
def keypad(found: re.Match[str], say: Speaker) -> str | None:
    """*121# and *67."""
    if not (found[0].endswith("#") or Place.of(found).follows(cues.CALLING, 2)):
        return None
    keys = {"*": "star", "#": "pound" if say.american else "hash"}
    return " ".join(keys.get(part) or say.code(part) for part in re.findall(r"\d+|\D", found[0]))


@rule(
    r"\dXx*•.…",
    r"(?P<head>\d{2,6}(?:[ -]\d{2,4}){0,2}?(?:(?<=\d{4})[ -](?=[Xx*•]{4}[ -]))?)?"
    r"(?P<mask>(?:[Xx*•]{2,16}+[ -]?){1,4}|(?<![\w*.…])(?:[x*]|\.{3}|…)(?=\d{4}\b))"
    rf"(?P<tail>\d{{1,8}}+(?![,.]\d){TOKEN_END})?(?<![ -])",
)
def masked(found: re.Match[str], say: Speaker) -> str | None:
    """A short run of Xs is spelled; a longer mask, or one of stars, is dropped unless digits precede it."""
    head, mask, tail = found["head"], found["mask"], found["tail"]
    if not (tail or (head and len(mask) > 2 and not found.string[found.end() :][:1].isalpha())):
        return None
    if not head and "x" not in mask.lower() and len(tail) not in (2, 3, 4, 5):
        return None
    if not head and mask.strip() == "**" and len(tail) != 4:  # bold that was never closed
        return None
    hidden = len(re.sub("[ -]", "", mask))
    is_spoken = head or ("X" in mask.upper() and 1 < hidden <= _LONGEST_SPOKEN_MASK)
    parts = (spell(head or "", say), " ".join("X" * hidden) if is_spoken else "", spell(tail or "", say))
    return ", ".join(filter(None, parts))


@rule(
    r"A-Z\d",
    rf"(?:(?:{_STATES})[ -]?\d\d?[ -]?[A-Z]{{1,3}}(?: [A-Z]{{1,2}})?[ -]?\d{{4}}|\d\d ?BH ?\d{{4}} ?[A-Z]{{1,2}}){TOKEN_END}",
)
def vehicle(found: re.Match[str], say: Speaker) -> str:
    return ", ".join(spell(part, say) for part in re.findall(r"[A-Z ]*[ -]?\d+[A-Z]?$|\D*\d+|\D+", found[0]))


@rule(
    r"A-Za-z\d",
    r"(?:(?:[A-Z]{2}|\d[A-Z]|[A-Z]\d) (?=(?P<flight>\d{3,4})(?![\d%]|[,.:]\d)))?"
    r"(?=[A-Za-z/_-]{0,40}+\d)[A-Za-z\d]++(?:[-/_][A-Za-z\d]++){0,7}(?![,.:]\d(?<=\d.\d))",
)
def alphanumeric(found: re.Match[str], say: Speaker) -> str | None:
    """Letters and digits together. Where they are only a word and a number, as in 10-digit, it declines."""
    if found[0].isdigit():
        return None
    runs, place = _RUN.findall(found[0]), Place.of(found)
    letters = [run for run in runs if run.isalpha()]
    numbers = [run for run in runs if run.isdigit()]
    if found["flight"]:
        return spell(found[0], say) if _is_flight(found[0][:2], place) else None
    if not letters or not _is_code(found[0], letters):
        return None
    is_label = len(numbers) == 1 and len(runs) == 2 and not place.follows(cues.CODES, 2)
    if is_label and len(numbers[0]) == 3 and numbers[0][0] != "0" and len(letters[0]) == 1:  # flat A-302
        return " ".join(say.door(run) if run.isdigit() else " ".join(run.upper()) for run in runs)
    said = []
    for part in re.split("[-/_]", found[0]):
        pieces = _RUN.findall(part)
        is_worded = len(pieces) == 1 or (len(pieces) == 2 and min(map(len, pieces)) <= 3)
        said.append(" ".join(_say_run(run, is_worded, is_label, say) for run in pieces))
    return (" " if is_label else ", ").join(said)


def _is_flight(carrier: str, place: Place) -> bool:
    if place.next_word in cues.COUNTED:
        return False
    return place.follows(cues.ROUTES, 3) or carrier in ("AI", "6E", "SG", "QP", "IX", "UA", "AA", "DL", "EK")


def _is_code(token: str, letters: list[str]) -> bool:
    if any(len(_RUN.findall(part)) > 2 for part in re.split("[-/_]", token)):
        return not any(len(run) > 3 and run.islower() and not is_acronym(run.upper()) for run in letters[:2])
    return all(run.isupper() or (len(run) <= 2 and run.lower() not in _SHORT_WORDS) for run in letters)


def _say_run(run: str, is_worded: bool, is_label: bool, say: Speaker) -> str:
    if run.isdigit():
        return say.numeral(run) if is_label else say.code(run)
    return (
        run if is_worded and len(run) > 2 and run.isupper() and not is_acronym(run) else " ".join(run.upper())
    )


@rule("2-6", rf"(?:[2-6]G|401\(k\)){TOKEN_END}")
def brand(found: re.Match[str], say: Speaker) -> str:
    """Names that every language says in English."""
    return "four oh one K" if found[0][0:3] == "401" else f"{english_numbers.SMALL[int(found[0][0])]} G"


@rule("x", rf"(?<=\d{{4}} )x(?P<digits>\d{{2,5}}){TOKEN_END}")
def extension(found: re.Match[str], say: Speaker) -> str:
    return f"extension {say.code(found['digits'])}"
