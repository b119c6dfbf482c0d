"""Signs that stand for a word."""

import re

from vartalaap.text.normalise.patterns import any_of
from vartalaap.text.normalise.place import Place, word_set
from vartalaap.text.normalise.recognisers import cues
from vartalaap.text.normalise.recognisers.amounts import SIGN
from vartalaap.text.normalise.recognisers.roles import Role, role_of
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import Speaker

# In English, and in Hindi.
_ALWAYS_SAID = {
    "&": ("and", "and"),
    "@": ("at", "at"),
    "%": ("percent", "प्रतिशत"),
    "+": ("plus", "प्लस"),
    "=": ("equals", "बराबर"),
    "==": ("equals", "बराबर"),
    "×": ("times", "गुणा"),
    "÷": ("divided by", "भाग"),
    "±": ("plus or minus", "प्लस माइनस"),
    "+/-": ("plus or minus", "प्लस माइनस"),
    "≈": ("about", "लगभग"),
    "≤": ("at most", "अधिकतम"),
    "<=": ("at most", "अधिकतम"),
    "≥": ("at least", "कम से कम"),
    ">=": ("at least", "कम से कम"),
    "°": ("degrees", "डिग्री"),
    "§": ("section", "धारा"),
    "₹": ("rupees", "रुपये"),
    "$": ("dollars", "डॉलर"),
    "€": ("euros", "यूरो"),
    "£": ("pounds", "पाउंड"),
    "¥": ("yen", "येन"),
    "¢": ("cents", "सेंट"),
}
_BEFORE_NUMBER = {
    "<": ("less than", "less than"),
    ">": ("more than", "more than"),
    "~": ("about", "लगभग"),
    "#": ("number", "नंबर"),
    "^": ("to the power of", "की घात"),
    "/": ("slash", "बटा"),
    "→": ("to", "से"),
    "->": ("to", "से"),
    "*": ("times", "गुणा"),
}
_PRESSING = word_set(
    "press presses pressing dial hit tap by key button sign दबाएँ दबाएं दबाइए दबाये दबाकर बटन dabaye dabayein"
)
_SAYS_NUMBER = cues.NUMBER | {"id"}
_AFTER_NUMBER = re.compile(r"[\d%] ?$")


@rule("-", rf"(?<![^\s(=:“\"~,])-(?=(?:{SIGN}\.? ?)?(?:(?P<digits>\d+)(?![\d%°]|[,.]\d)|\.?\d))")
def minus(found: re.Match[str], say: Speaker) -> str | None:
    """A dash before a code, as in "OTP -4829", is no sign."""
    digits = found["digits"]
    if digits and found.start("digits") == found.end():
        place = Place(found.string, *found.span("digits"))
        if role_of(digits, place, say.american) in (Role.CODE, Role.DOOR):
            return None
    return say.minus


@rule("*#", r"(?<![*#])[*#](?![*#\w])")
def key(found: re.Match[str], say: Speaker) -> str | None:
    """A key of the phone."""
    place = Place.of(found)
    ends_code = found[0] == "#" and place.text_before(1).isdigit()
    if not (ends_code or place.is_near(_PRESSING, 4, 3)):
        return "number" if found[0] == "#" and place.follows(cues.NUMBERED | cues.CODES, 1) else None
    return say.key(found[0])


@rule(
    "-<>~#^/→*",
    rf"(?P<sign>{any_of(_BEFORE_NUMBER)}|-(?= \S+ ?=))(?= ?(?:{SIGN}\.? ?)?-?\d|(?<=#)[A-Z]+-?\d)",
)
def operator(found: re.Match[str], say: Speaker) -> str | None:
    sign, place = found["sign"], Place.of(found)
    if sign in ("*", "→", "->", "^", "-") and not _AFTER_NUMBER.search(place.text_before(2)):
        return None
    if sign == "#" and place.previous_word.lower() in _SAYS_NUMBER:
        return None
    return say.minus if sign == "-" else say.choose(*_BEFORE_NUMBER[sign])


@rule(re.escape("".join(_ALWAYS_SAID)), rf"(?!=>|==[=>])(?<!=){any_of(_ALWAYS_SAID)}")
def symbol(found: re.Match[str], say: Speaker) -> str:
    return say.choose(*_ALWAYS_SAID[found[0]])
