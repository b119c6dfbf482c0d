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
    "x": ("times", "गुणा"),
}
_PRESSING = word_set(
    "press presses pressing dial hit tap by key button sign दबाएँ दबाएं दबाइए दबाये दबाकर बटन dabaye dabayein"
)
_STARRED = word_set("hotel hotels resort rating rated review reviews होटल रेटिंग")
_BLOOD = word_set("blood ब्लड रक्त खून")
_GRADES = word_set("grade rating rated ग्रेड रेटिंग")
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
    """A key of the phone or a hotel's stars, as against a bullet or a footnote's mark."""
    place, sign = Place.of(found), found[0]
    previous = place.text_before(1)
    if place.is_near(_PRESSING, 4, 3) or (
        previous.isdigit() and (sign == "#" or place.next_word in _STARRED)
    ):
        return say.key(sign)
    if sign == "#" and place.follows(cues.NUMBERED | cues.CODES, 1):
        return "number"
    is_in_sentence = place.next_word in cues.GRAMMAR_WORDS and not place.text_after(2).isupper()
    is_word = previous == " " and (is_in_sentence or place.previous_word in ("then", "or", "and", "with"))
    return say.key(sign) if is_word and not place.text_after(2).strip().isdigit() else None


@rule("ABO+-", r"(?:(?P<group>AB|[ABO])(?: (?!- \w))?)?(?P<sign>[+-])(?P<ve>(?ai:ve)\b)?(?![\w+-]| ?[\d₹$])")
def blood_group(found: re.Match[str], say: Speaker) -> str | None:
    """O- and B+ve, a result that is -ve, and the grade A-."""
    place, group = Place.of(found), " ".join(found["group"] or "")
    if found["ve"] or (group and place.is_near(_BLOOD, 5, 2)):
        return f"{group} {'positive' if found['sign'] == '+' else 'negative'}"
    return f"{group} {say.minus}" if group and found[0] == f"{group}-" and place.follows(_GRADES, 4) else None


@rule(
    "-<>~#^/→*x",
    rf"(?P<sign>{any_of(_BEFORE_NUMBER)}|-(?= \S+ ?=))(?= ?(?:{SIGN}\.? ?)?-?\d|(?<=#)[A-Z]+-?\d)",
)
def operator(found: re.Match[str], say: Speaker) -> str | None:
    sign, place = found["sign"], Place.of(found)
    if sign in ("*", "x", "→", "->", "^", "-") and not _AFTER_NUMBER.search(place.text_before(2)):
        return None
    if sign == "#" and place.previous_word.lower() in _SAYS_NUMBER:
        return None
    return say.minus if sign == "-" else say.choose(*_BEFORE_NUMBER[sign])


@rule(re.escape("".join(_ALWAYS_SAID)), rf"(?!=>|==[=>])(?<!=){any_of(_ALWAYS_SAID)}")
def symbol(found: re.Match[str], say: Speaker) -> str:
    return say.choose(*_ALWAYS_SAID[found[0]])
