"""Abbreviations that are expanded."""

import re

from vartalaap.text.normalise.patterns import ABBREVIATION_DOT, LETTER, WORD_END, any_of, listed
from vartalaap.text.normalise.place import Place, word_set
from vartalaap.text.normalise.recognisers import cues
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import Speaker


def _table(entries: str) -> dict[str, str]:
    pairs = (entry.replace("_", " ").split("=") for entry in entries.split())
    return {form: full for forms, full in pairs for form in forms.split(",")}


# Something always follows these, so their dot never ends a sentence.
_LEADING = _table("""
    mr=mister ms=miz mrs=missus prof=professor smt=shrimati capt=captain lt=lieutenant sgt=sergeant m/s=messrs
    e.g,eg=for_example i.e=that_is vs,v/s=versus viz=namely w.e.f=with_effect_from w.r.t=with_respect_to
    opp=opposite nr=near incl=including excl=excluding attn=attention avl,avbl=available pls,plz=please
    s/o=son_of d/o=daughter_of c/o=care_of u/s=under_section b/w=between w/o=without w/=with
    डॉ=डॉक्टर प्रो=प्रोफ़ेसर नं=नंबर
""")
# These may close a sentence.
_TRAILING = _table("""
    pvt=private ltd=limited inc=incorporated corp=corporation dept=department govt=government bros=brothers
    rd=road ave=avenue blvd=boulevard hwy=highway pkwy=parkway ln=lane bldg=building flr=floor jn,jct=junction
    stn=station extn=extension distt=district jr=junior etc=et_cetera approx=approximately misc=miscellaneous
    a/c,acct=account amt=amount txn=transaction txns=transactions qty=quantity appt=appointment msg=message
    avg=average pymt,pmt=payment n/a=not_applicable p.a=per_annum t&c,t&cs,tnc=terms_and_conditions
    hrs=hours mins=minutes yrs=years kg,kgs=kilograms km,kms=kilometers rs=rupees ph.d,phd=P_H_D
    b.tech=B_Tech m.tech=M_Tech b.com=B_Com a.m=A_M p.m=P_M mbps=M_B_P_S mpin=M_PIN tpin=T_PIN
    &_co=and_Company at&t=A_T_and_T
""")
# These are also words or names, and count only with their dot.
_DOTTED = _table("""
    sr=senior rev=reverend hon=honourable gen=general col=colonel adv=advocate sh=shri mt=mount ft=fort
    est=estimated dist=district bal=balance min=minimum max=maximum
    डा=डॉक्टर पं=पंडित स्व=स्वर्गीय सं=संख्या प्रा=प्राइवेट लि=लिमिटेड कु=कुमारी रु,रू=रुपये
""")
# These count only before a number or a code.
_NUMBERING = _table("""
    nos=numbers apt=apartment ste=suite ext=extension ref=reference sec=sector ph=phone mob=mobile
    tel=telephone rm=room pg=page vol=volume min=minimum max=maximum dt=dated exp=expiry bal=balance
    h.no=house_number s.no,sr.no=serial_number मो=मोबाइल दि=दिनांक क्र=क्रमांक
""")
EXPANDED = frozenset(_LEADING | _TRAILING)
WORDS = EXPANDED | {*_NUMBERING, "no", "dr", "pa", "pm"}
# In raw text these stay as they are, but without a dot that would end the sentence.
DOTTED_TITLE = re.compile(
    rf"(?<!{LETTER})(?<!{LETTER}['-])"
    rf"(?P<form>Dr|St|Mr|Mrs|Ms|Prof|Smt|Capt|Lt|Sgt|Pvt|vs|e\.g|i\.e|डॉ|प्रो)\.(?= ?{LETTER})"
)

_END = rf"{WORD_END}(?![-'/]{LETTER})"
_NUMBER_AHEAD = r"(?= ?[:#-]? ?(?:[₹$+(]?\d|(?ai:rs|inr)\b|[A-Z]{1,6}[- ]?\d|[Xx*]{2,16}[ -]?[Xx*\d]))"
_NUMBERED = (
    cues.CODES | cues.NUMBERED | cues.DOORS | cues.ORDERED | cues.ROUTES | word_set("serial vehicle reg")
)
# Written so, they stand for something else: RD is a recurring deposit.
_INITIALS = frozenset(listed("MS ms NR LT lt PH pH RM PG LN RD SEC sec EG JN"))
_COOLED = word_set("coach bus room repair service chair")
_AMOUNT = re.compile(r"(?:\d|/-|%) ?$")
_RATE = re.compile(r"(?:%|(?:[₹$]|Rs\.?|INR) ?[\d,.]+(?:/-)?) ?$")
_FIRST = "A-Za-z&डपनसलकरमद"


def _expand(found: re.Match[str], table: dict[str, str]) -> str | None:
    written = found["form"]
    if written in _INITIALS:
        return None
    full = table[written.lower()]
    return full[0].upper() + full[1:] if written[0].isupper() else full


@rule(_FIRST, rf"(?P<form>(?ai:{any_of(_LEADING)})){_END}\.?")
def leading(found: re.Match[str], say: Speaker) -> str | None:
    return "wife of" if found[0] in ("W/O", "W/o") else _expand(found, _LEADING)


@rule(
    _FIRST,
    rf"(?P<form>(?ai:{any_of(_TRAILING)}))(?:{_END}|(?<=/[Cc])(?=[Xx]{{1,16}}\d))"
    rf"(?:\.(?= (?ai:ltd|no|rs|inr)\b| ?[A-Z]*[\d₹$])|(?<=[Gg]ovt)\.(?= )|{ABBREVIATION_DOT})",
)
def trailing(found: re.Match[str], say: Speaker) -> str | None:
    place = Place.of(found)
    if found[0].lower() == "a/c" and place.next_word in _COOLED:
        return "A C"
    if found["form"].lower() == "p.m" and _AMOUNT.search(place.text_before(4)):
        return "per month"
    return _expand(found, _TRAILING)


@rule(_FIRST, rf"(?P<form>(?ai:{any_of(_DOTTED)}))\.(?= ?(?P<next>{LETTER}|\d))")
def dotted(found: re.Match[str], say: Speaker) -> str | None:
    written, following = found["form"], found["next"]
    is_word = written.isupper() or (written.islower() and following.isupper())
    return None if is_word or (written in ("Max", "Gen") and following.isupper()) else _expand(found, _DOTTED)


@rule(_FIRST, rf"(?P<form>(?ai:{any_of(_NUMBERING)})){_END}\.?(?:{_NUMBER_AHEAD}|(?= ?(?ai:no)\b))")
def numbering(found: re.Match[str], say: Speaker) -> str | None:
    return None if found[0] == "Max" else _expand(found, _NUMBERING)


@rule("p", rf"p[am]{_END}")
def period(found: re.Match[str], say: Speaker) -> str | None:
    """12% pa and ₹500 pm."""
    if not _RATE.search(Place.of(found).text_before(20)):
        return None
    return "per annum" if found[0] == "pa" else "per month"


@rule("Nn", rf"(?ai:no){WORD_END}(?:\.?(?P<ahead>{_NUMBER_AHEAD})|\.(?=of\b)|{ABBREVIATION_DOT})")
def number(found: re.Match[str], say: Speaker) -> str | None:
    """Tells "flat no 4" and "No. 4" from "no 24-hour service" and "No. 4 days is too long"."""
    place = Place.of(found)
    is_labelled, is_dotted = place.follows(_NUMBERED, 1), found[0].endswith(".")
    if found["ahead"] is None:
        is_number = is_labelled and (is_dotted or place.next_word in cues.COPULAS)
        is_number = is_number or (is_dotted and place.next_word == "of")
    else:
        is_answer = place.previous_word in ("or", "say", "said") or not cues.COUNTED.isdisjoint(
            place.after()[1:2]
        )
        is_number = is_labelled or (is_dotted and not is_answer)
    return "number" if is_number else None
