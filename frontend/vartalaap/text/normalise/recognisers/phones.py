"""Digits in groups: phone, card and Aadhaar numbers, whole or masked, and what is keyed on a phone."""

import re

from vartalaap.text.normalise.patterns import TOKEN_END, WORD_END, any_of
from vartalaap.text.normalise.place import Place
from vartalaap.text.normalise.recognisers import cues
from vartalaap.text.normalise.recognisers.codes import spell
from vartalaap.text.normalise.recognisers.grammar import counts_something, is_labelled_code, is_named
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import TOLL_FREE, Speaker

_DIGITS = re.compile(r"\d+")
# A number that counts something is not the last group of the phone number before it.
_GROUP_END = rf"(?![:,.]\d|/(?!\d{{5}} \d)\d| ?%|[ -](?=\D)(?ai:{any_of(cues.COUNTED)}){WORD_END}){TOKEN_END}"
# ZIP+4, a local phone number, and an OTP in halves.
_SHORT_SHAPES = re.compile(r"\d{5}-\d{4}|\d{3}-\d{4}|\d{3} \d{3}")
_MOBILE = re.compile(r"[6-9]\d{4} \d{5}")
_YEARS = re.compile(r"(?:20[0-3]\d ){2,}20[0-3]\d")
_SHORTEST_PHONE = 7
_LONGEST_SPOKEN_MASK = 4


@rule(
    r"\d+(",
    r"(?!\d++(?![ .)-]))(?P<plus>\(?\+ ?)?"
    r"(?:\(?\d{1,5}\)[ -]?|\d{1,12}+(?: - |[ -]|(?P<dot>\.)(?=\d{3})))?"
    rf"(?:\(\d{{1,5}}\)[ -]?|\d{{1,12}}+(?(dot)\.|[ -])){{0,15}}\d{{1,15}}+{_GROUP_END}",
)
def digit_groups(found: re.Match[str], say: Speaker) -> str | None:
    groups = _DIGITS.findall(found[0])
    length = sum(map(len, groups))
    if found["plus"]:
        is_country_code = len(groups) == 1 and 1 < length < 4 and Place.of(found).follows(cues.CODES, 2)
        if length < _SHORTEST_PHONE and not is_country_code:
            return None
        if len(groups) == 1 and length == 12 and groups[0].startswith("91"):
            groups = ["91", groups[0][2:]]
    elif len(groups) == 1 or length < 3 or not _is_one_code(found, groups, length):
        return None
    if length == len(groups):
        groups = ["".join(groups)]
    return f"{say.choose('plus', 'प्लस') if found['plus'] else ''} {', '.join(map(say.code, groups))}"


def _is_one_code(found: re.Match[str], groups: list[str], length: int) -> bool:
    """As against a range, or numbers that only stand next to each other."""
    written, place = found[0], Place.of(found)
    if found["dot"]:
        return [len(group) for group in groups[-3:]] == [3, 3, 4]
    if written[0] == "(" and (")" not in written or length < 8):
        return False
    if groups[0] in TOLL_FREE and length >= _SHORTEST_PHONE and (length > 8 or "-" not in written):
        return True
    if _MOBILE.fullmatch(written):
        return True
    if len(groups) == 2 and length < _SHORTEST_PHONE and "-" in written and counts_something(place):
        return False
    is_round = all(group[-1] == "0" for group in groups) and written.endswith("00") and written[0] != "0"
    if (is_round and length < 16) or _YEARS.fullmatch(written):
        is_stated = length == 6 and is_named(place, cues.SECRETS)
        return (is_stated or length >= 10 or "-" not in written) and is_labelled_code(place)
    if len(groups) > 2 and ("-" in written or length == len(groups) or length >= 8):
        return True
    if len(groups[-1]) > 2 and any(group[0] == "0" for group in groups):
        return True
    if (len(groups[-1]) > 2 and length >= 10) or (_SHORT_SHAPES.fullmatch(written) and written[-2:] != "00"):
        return "-" not in written or not place.follows(cues.AMOUNTS, 2)
    return min(map(len, groups)) > 1 and is_labelled_code(place)


@rule("x", rf"(?<=\d{{4}} )x(?P<digits>\d{{2,5}}){TOKEN_END}")
def extension(found: re.Match[str], say: Speaker) -> str:
    return f"extension {say.code(found['digits'])}"


@rule("*", r"\*\d{1,6}(?:\*\d{1,16}){0,5}#|\*\d{2,3}\b(?![*,.]?\d)")
def keypad(found: re.Match[str], say: Speaker) -> str | None:
    """*121# and *67."""
    if not (found[0].endswith("#") or Place.of(found).follows(cues.CALLING, 2)):
        return None
    return " ".join(
        say.key(part) if part in "*#" else say.code(part) for part in re.findall(r"\d+|\D", found[0])
    )


@rule(
    r"\dXx*•.…",
    r"(?P<head>\d{2,6}(?:[ -]\d{2,4}){0,2}?(?:(?<=\d{4})[ -](?=[Xx*•]{4}[ -]))?)?"
    r"(?P<mask>(?:[Xx*•]{2,16}+[ -]?){1,4}|(?<![\w*.…])(?:[x*]|\.{3}|…)(?=\d{4}\b))"
    rf"(?P<tail>\d{{1,8}}+(?![,.]\d))?(?<![ -]){TOKEN_END}",
)
def masked(found: re.Match[str], say: Speaker) -> str | None:
    """A short run of Xs is spelled; a longer mask, or one of stars, is dropped unless digits precede it."""
    head, mask, tail = found["head"] or "", re.sub("[ -]", "", found["mask"]), found["tail"] or ""
    is_lettered = "X" in mask.upper()
    if head:
        is_mask = bool(tail) or len(mask) > 2
    else:  # ** may also be bold that was never closed
        is_mask = bool(tail) if is_lettered else len(tail) == 4 or (len(mask) > 2 and 2 <= len(tail) <= 5)
    if not is_mask:
        return None
    is_spoken = head or (is_lettered and 1 < len(mask) <= _LONGEST_SPOKEN_MASK)
    return ", ".join(spell(part, say) for part in (head, "X" * len(mask) if is_spoken else "", tail) if part)
