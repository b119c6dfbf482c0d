"""Reduces Unicode to the few characters that the scanner knows, and refuses scripts we cannot speak."""

import html
import re
import unicodedata
from functools import lru_cache

from vartalaap.errors import ApiError
from vartalaap.text.normalise.patterns import DEVANAGARI, FRACTIONS, LATIN
from vartalaap.text.normalise.tracked import Tracked

# What an emoji becomes. It is silent, but may stand where a comma would.
PICTURE = "☺"

_KEPT = "।“”—…•₹€£¥¢°×÷±→≈≤≥§"
_SAME_AS = {
    "'": "‘’‚‛′ʼʻ´‹›",
    '"': "„‟″",
    "“": "«",
    "”": "»",
    "-": "‐‑‒–−﹣",
    "—": "―⸺",
    "।": "॥",
    ".": "॰。",
    ",": "、،",
    "?": "؟‽⁉❓",
    "!": "‼❗",
    "•": "●◦▪▫■□‣⁃·∙○◆◇►▶➤➢★",
    "→": "⇒➔➜➡⟶",
    "°": "º˚",
    "°C": "℃",
    "°F": "℉",
    "₹": "₨",
    "/": "⁄∕",
    "×": "✕",
    " up ": "↑",
    " down ": "↓",
    " 10 ": "🔟",
    "*": "∗",
    "No.": "№",
    "u": "µ",
    "ओम": "ॐ",
    "\n": "\r\v\f\x85\u2028\u2029",
    "": "ऽʽʾʿˈˌːℹ\u3164",
    " ": "\t\0",
}
_REPLACEMENTS = {old: new for new, olds in _SAME_AS.items() for old in olds}
_SCRIPT_NAMES = {"CJK": "Chinese", "HIRAGANA": "Japanese", "KATAKANA": "Japanese", "HANGUL": "Korean"}

_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});")
_COMPOSABLE = re.compile("[A-Za-z][\u0300-\u036f]{1,4}|[\u0958-\u095f]|[नरळ]\u093c|\u094d\u093c")
_MICROGRAMS = re.compile("μ(?=[gLl])")
_STARS = re.compile(r"(?<=\d) ?★(?!★)")
_POWER = re.compile("[⁰¹²³⁴-⁹]+")
_UNUSUAL = re.compile(f"[^ -~\n{LATIN}{DEVANAGARI}{FRACTIONS}{_KEPT}]|[\u093d\u0950]")
_FOREIGN = re.compile(rf"[^\W\d_{LATIN}{DEVANAGARI}{FRACTIONS}]")


def clean_characters(text: str, first: int = 0) -> Tracked:
    tracked = (
        Tracked.of(text, first)
        .replace(_ENTITY, lambda found: html.unescape(found[0]))
        .replace(_MICROGRAMS, "u")
        .replace(_STARS, " star ")
        .replace(_POWER, lambda found: "^" + unicodedata.normalize("NFKC", found[0]))
        .replace(_COMPOSABLE, _compose)
        .replace(_UNUSUAL, lambda found: _plain(found[0]))
        .replace(_COMPOSABLE, _compose)  # an invisible character may have stood between the parts
    )
    if foreign := _FOREIGN.search(tracked.text):
        raise _unspeakable(text, tracked.starts[foreign.start()], foreign[0])
    return tracked


def _compose(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[0])


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _REPLACEMENTS:
        return _REPLACEMENTS[character]
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category == "Cf" or category[0] == "M":
        return ""
    if category == "So":
        return PICTURE
    if (simpler := unicodedata.normalize("NFKC", character)) != character:
        simpler = _UNUSUAL.sub(lambda found: _plain(found[0]), simpler)
        # Without the space, 1② would become twelve.
        return f" {simpler}" if category == "No" and not "₀" <= character <= "₉" else simpler
    if category[0] == "L":
        return character
    if category[0] == "N":
        return f" {unicodedata.numeric(character):.12g} "
    if category == "Sc" or "∀" <= character <= "⋿" or character == "‰":
        return f" {unicodedata.name(character).lower().removesuffix(' sign')} "
    return " "


def _unspeakable(text: str, at: int, letter: str) -> ApiError:
    script = unicodedata.name(letter, "unknown").replace("-", " ").split()[0]
    script = "phonetic" if script in ("LATIN", "MODIFIER") else _SCRIPT_NAMES.get(script, script.title())
    word = text[max(at - 20, 0) : at + 1].split()[-1][:-1] + text[at : at + 20].split()[0]
    return ApiError(
        400, f'text: cannot speak {script} script, as in "{word}"; use Devanagari or Latin letters'
    )
