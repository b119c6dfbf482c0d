"""Removes what is meant for the eye: Markdown, HTML tags, emoticons and layout."""

import re

from vartalaap.text.normalise.characters import PICTURE
from vartalaap.text.normalise.patterns import DEVANAGARI, LETTER
from vartalaap.text.normalise.tracked import Replacement, Tracked

_ATTRIBUTES = r"(?: [^<>\n]{0,200})?/?>"
_BLOCK_TAGS = "br|p|div|li|ul|ol|tr|table|h[1-6]|hr"
_INLINE_TAGS = "a|b|i|u|s|em|strong|span|code|sub|sup|td|th|speak|break|emphasis|prosody|say-as"


def _inside(found: re.Match[str]) -> str:
    return found["inside"]


def _pause_for_picture(found: re.Match[str]) -> str:
    before = found.string[max(found.start() - 4, 0) : found.start()].rstrip()
    after = found.string[found.end() : found.end() + 1]
    ends_clause = (before[-1:].islower() and after.isupper()) or before.endswith(("है", "हैं", "हो", "जी"))
    return ", " if ends_clause and after.isalnum() else " "


def _as_one_number(found: re.Match[str]) -> str:
    return re.sub(r"(?<=\d)[, ]+", "", found[0])


# In order. Spaces are squeezed first, so that no later pattern has to cross a long run of them.
_STEPS: list[tuple[str, Replacement]] = [
    (r"  +", " "),
    (rf"{PICTURE}[{PICTURE} ]*", _pause_for_picture),
    (rf"(?ai:</?(?:{_BLOCK_TAGS}){_ATTRIBUTES})|(?:\\r)?\\n(?![a-z])", "\n"),
    (rf"(?ai:</?(?:{_INLINE_TAGS}){_ATTRIBUTES})", " "),
    (
        r"!?\[(?P<inside>[^\[\]\n]{0,300})\]\((?:[\w+]{2,8}:|www\.|[/#]|[\w-]{1,63}\.\w)[^()\n]{0,500}\)",
        _inside,
    ),
    (r"<(?P<inside>[^<>\s]{1,100}?[@:][^<>\s]{1,300})>", _inside),
    (r"```\w{0,12}(?=\n)|`+|~~|\\(?=[*_#$.()\[\]-])", ""),
    # Asterisks that do not pair up may be a mask, as in ****1234, or a key to press.
    (r"\*(?<![*\d]\*)\*\*?(?P<inside>[^\s*](?:[^*\n]{0,300}[^\s*])?)\*\*\*?(?![*\d])", _inside),
    (r"\*(?<![*\w]\*)(?P<inside>[^\s*](?:[^*\n]{0,300}[^\s*])?)\*(?![*\d#])", _inside),
    (r"(?<![\w@])_+|(?<!_)_++(?![\w@])", " "),
    (r"(?<!\S)[:;]-?[()DP](?![^\s.,!])", " "),
    (r"  +", " "),
    (r"(?m)^[-=*_|:+ ]{3,}$", ""),  # rules, and the line under a table's heading
    (rf"\n(?<=[a-z{DEVANAGARI}]\n)(?=[a-z]{{2}})", ", "),  # a wrapped line
    (r"(?m)^ ?(?:(?:#{1,6}|[-*+>→—]|\[[ xX]\]) |•(?!•) ?|\| ?){1,4}", ""),
    (rf"(?m)^ ?(?P<inside>\d{{1,2}})[.)](?= \S|{LETTER})", lambda found: found["inside"] + ","),
    (r"(?m) ?\| ?$", "\n"),
    (r":-(?<=[^\s\d]:-)(?![\d.]{1,5} ?°)| :- ", ": "),  # the Indian colon, which is no minus sign
    (r"  +", " "),
    # ₹5, 000, ₹10,0000 and ₹1, 299 are one amount each, where ₹50, 100 may be two.
    (
        r"(?:[₹$]|Rs\.?) ?(?:\d{1,3}(?:,? \d\d)?,? 0\d\d|\d(?:, \d\d)?, \d{3}|\d{1,3},0\d{3,5}|\d{4},0\d\d)"
        r"(?!\d| [a-z]{3,}s\b)",
        _as_one_number,
    ),
]
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _STEPS]
_BAR_AS_DANDA = re.compile(rf"\|(?:(?<=[{DEVANAGARI}]\|)|(?<=[{DEVANAGARI}] \|))\|?")


def strip_markup(tracked: Tracked) -> Tracked:
    tracked = tracked.replace(_BAR_AS_DANDA, "।")
    for pattern, replacement in _COMPILED:
        tracked = tracked.replace(pattern, replacement)
    return tracked
