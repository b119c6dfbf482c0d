"""The short forms in names and addresses: initials, Dr. and St., states and Roman numerals."""

import re

from vartalaap.text.normalise.patterns import ABBREVIATION_DOT, DEVANAGARI, LETTER, WORD_END, any_of, listed
from vartalaap.text.normalise.place import Place, word_set
from vartalaap.text.normalise.recognisers import cues
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import Speaker, english_numbers

_STATES = dict(
    re.findall(
        r"(\w\w) ([\w ]+)",
        """
    AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut, DE Delaware,
    FL Florida, GA Georgia, HI Hawaii, ID Idaho, IL Illinois, IN Indiana, IA Iowa, KS Kansas, KY Kentucky,
    LA Louisiana, ME Maine, MD Maryland, MA Massachusetts, MI Michigan, MN Minnesota, MS Mississippi,
    MO Missouri, MT Montana, NE Nebraska, NV Nevada, NH New Hampshire, NJ New Jersey, NM New Mexico,
    NY New York, NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma, OR Oregon, PA Pennsylvania,
    RI Rhode Island, SC South Carolina, SD South Dakota, TN Tennessee, TX Texas, UT Utah, VT Vermont,
    VA Virginia, WA Washington, WV West Virginia, WI Wisconsin, WY Wyoming
    """,
    )
)
_SENTENCE_OPENERS = word_set("""
    the a an i it we you he she they this that these those there your our my his her their please kindly
    if when then and but so do does did is are was can could will would may should what how why where who
    for in on at to thank thanks yes no call press keep use let go take bring see have aap
    aapka aapki kripya main hum kya
""")
_NOT_NAMES = _SENTENCE_OPENERS | cues.DOORS
# A letter after one of these is a label, not an initial.
_LETTERED = (
    cues.DOORS
    | cues.ORDERED
    | word_set("plan option block tower wing vitamin hepatitis grade class type group zone terminal row size")
    | word_set("coach part form is oh hundred point")
    | frozenset(english_numbers.SMALL + english_numbers.TENS)
)
_NUMBERED_IN_ROMAN = word_set(
    "phase class type stage tier part grade level chapter sector block war schedule std"
)
_ROMAN = listed("I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX")
_MONARCHS = word_set("henry elizabeth charles george edward william richard james louis john paul benedict")
_HINDI_LETTER = any_of(
    listed("ए बी सी डी ई एफ़ एफ जी एच आई जे के एल एम एन ओ पी क्यू आर एस टी यू वी डब्ल्यू एक्स वाई ज़ेड")
)
_OPENER = rf"(?ai:{any_of(_SENTENCE_OPENERS)})\b(?!\.)"
_HONORIFICS = ("sahab", "sahib", "ji")
_AMOUNT = re.compile(r"(?:\.\d\d|(?:₹|Rs\.?|INR) ?[\d,]+) $")
_ON_STREET = re.compile(r"\b(?:on|at|off|near|along)(?: [A-Z][a-z]+){1,3} $")
_HOUSE_AND_STREET = re.compile(r"\d(?:st|nd|rd|th|(?: [A-Z][a-z.]*){1,3}) $")


@rule("DSd", rf"(?P<form>[Dd]r|St|DR(?=\.)|ST(?=\.)){WORD_END}(?:\.(?= ?\S))?(?= ?(?P<name>{LETTER}*))")
def title(found: re.Match[str], say: Speaker) -> str | None:
    """Doctor or Saint, unless it ends a street's name."""
    name, before = found["name"], Place.of(found).text_before(50)
    is_name = bool(name) and not name.islower() and name.lower() not in _NOT_NAMES
    is_name = is_name or (len(name) == 1 and found.string.startswith(".", found.end("name")))
    if found[0][0] == "D" and _AMOUNT.search(before) and not is_name and name not in _HONORIFICS:
        return "debit"
    has_house = _HOUSE_AND_STREET.search(before)
    if found[0][0] == "S":
        return "Saint" if is_name and name.isascii() and not has_house else None
    is_drive = not is_name and found["form"] == "Dr" and (has_house or _ON_STREET.search(before))
    return None if is_drive and name not in _HONORIFICS else "Doctor"


@rule("DS", rf"(?P<form>Dr|St){WORD_END}{ABBREVIATION_DOT}")
def street(found: re.Match[str], say: Speaker) -> str:
    return "Drive" if found["form"] == "Dr" else "Street"


@rule(
    "NSEW",
    rf"(?<=\d )(?P<point>[NS][EW]?|[EW])\.?(?=(?: [A-Z\d]\w{{1,20}}){{1,2}} (?ai:{any_of(cues.STREETS)})\b)",
)
def compass_point(found: re.Match[str], say: Speaker) -> str:
    return " ".join({"N": "North", "S": "South", "E": "East", "W": "West"}[point] for point in found["point"])


@rule("A-Z", rf"(?<=[a-z], )(?P<state>{any_of(_STATES)})(?= \d{{5}}(?!\d))")
def state(found: re.Match[str], say: Speaker) -> str | None:
    return _STATES[found["state"]] if say.american and found["state"] != "ID" else None


@rule("IVX", rf"{any_of(_ROMAN)}(?![\w'-])")
def roman_numeral(found: re.Match[str], say: Speaker) -> str | None:
    place, value = Place.of(found), _ROMAN.index(found[0]) + 1
    label = place.previous_word.lower()
    if len(found[0]) == 1:
        is_pronoun = value == 1 and not place.previous_word.istitle()
        return say.cardinal(value) if label in ("class", "std", "phase") and not is_pronoun else None
    if label in _NUMBERED_IN_ROMAN:
        return say.cardinal(value)
    if not place.previous_word.istitle():
        return None
    if place.follows(_MONARCHS, 2):
        return f"the {english_numbers.ordinal(value)}"
    return say.cardinal(value) if "II" in found[0] else None  # IV may be a drip, and VI a network


@rule(
    "A-Z",
    rf"[A-Z](?:\.[A-Z]){{1,7}}{WORD_END}(?:\.(?= ?[A-Z\d{DEVANAGARI}])(?! ?{_OPENER})|{ABBREVIATION_DOT})",
)
def dotted_letters(found: re.Match[str], say: Speaker) -> str:
    """U.S. and R.K. Sharma."""
    return " ".join(re.findall("[A-Z]", found[0]))


@rule("A-Z", r"[A-Z]\.(?= ?(?P<name>[A-Z][A-Za-z]*)(?P<another>\.)?)")
def initial(found: re.Match[str], say: Speaker) -> str | None:
    previous = Place.of(found).previous_word
    is_followed_by_initial = len(found["name"]) == 1 and found["another"]
    if not is_followed_by_initial and (found["name"].lower() in _SENTENCE_OPENERS or found[0] == "I."):
        return None
    ends_code = len(previous) == 1 or previous.lower() in _LETTERED or not previous.isascii()
    return None if ends_code or Place.of(found).text_before(1).isdigit() else found[0][0]


@rule(DEVANAGARI, rf"(?:{_HINDI_LETTER}\. ?){{1,6}}{_HINDI_LETTER}{WORD_END}(?:\.(?= ?[{DEVANAGARI}]))?")
def hindi_initials(found: re.Match[str], say: Speaker) -> str:
    return found[0].replace(".", " ")
