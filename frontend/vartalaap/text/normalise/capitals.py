"""Decides which words are said letter by letter."""

import json
import re
from functools import lru_cache
from importlib.resources import files

from vartalaap.text.normalise.place import word_set
from vartalaap.text.romanised import looks_indian

# Spelled however they are written.
_INITIALISMS = word_set("""
    otp emi kyc upi atm sms pnr ifsc neft rtgs gst cvv pdf url hdfc icici sbi lic rbi noc tds itr opd icu mri
    ecg irctc bsnl faq dth ivr www nri ppf epf uan pnb bhk gps usb tv qr id
""")
# Spelled when in capitals, though they look like words.
_LOOK_LIKE_WORDS = word_set("""
    imps eta cod dob sos ist est pst uidai irdai epfo iata ioc ira irs ceo coo ott oem pos poc sla eod roi
    elss iit iim ias ups led ac ai apr asap usa uae espn ieee idbi cet ext abs amc ifc rto ima aed usd
    mab dda bda
""")
# Spelled unless the words around them are in capitals too, as is whatever looks like Hindi.
_WORDS_WHEN_SHOUTED = word_set("us it am who hi de lo ab tu di li la le na aa der mat hum din ali rao kim")
_SAID_AS_WORDS = word_set("""
    pin pan sim nasa cibil sebi aiims ulip nach sip jio ola bhim isro nabard trai rera covid aids fedex amex
    paytm gif wifi ok no on do go to be by he if is my of oh so up we om
    in or me an as at non has was are his its did had
""")
# Only the short words are needed: the shape of a longer one tells whether it can be said.
_SHORT_WORDS = frozenset(
    word
    for word in json.loads(files("misaki").joinpath("data/us_gold.json").read_bytes())
    if 3 <= len(word) <= 5 and word.islower() and re.search("[aeiouy]", word)
)
_ONSET = "(?:[bcdfgkpstv]h?[lrw]?|s[cklmnpqt][hlr]?|chh|sch|[jrw]h|wr|kn|[hjlmnqrwxyz])"
_CODA = "(?:[lmnrwx]?(?:[bcdfgkpstv]h?|[jlmnz])?|ck|ct|ft|pt|st|sk|xt|ght|tch|ngth|mpt|ss|ff|tt|pp|dd|h)s?"
# A y before a vowel is a consonant, as in AAYA and KYUN.
_VOWELS = "(?:[aeiou]|y(?![aeiou])){1,3}+"
_SAYABLE = re.compile(
    rf"{_ONSET}?(?:y(?=[aeiou]))?{_VOWELS}(?:(?:[^aeiouy]|y(?=[aeiou])){{1,5}}+{_VOWELS})*{_CODA}"
)
_ACRONYM = re.compile(r"([A-Z]{2,})(?:'?s)?|([A-Za-z][a-z]{1,4}?)s?")
_SHOUTED_BEFORE = re.compile(r"[A-Z]{2}[^A-Za-z]{1,12}$|\bI $")
_SHOUTED_AFTER = re.compile(r"[^A-Za-z]{1,12}[A-Z]{2}")
_INSIDE_SENTENCE = re.compile(r"[^\n.!?।:“\"(] $")
_LETTER_AFTER = re.compile(r",? [A-Z]\b|[.,;:)!?]|$| [^A-Za-z]")


@lru_cache(maxsize=8192)
def is_acronym(word: str) -> bool:
    """Whether a word of several letters is spelled, judged without its neighbours."""
    if not (found := _ACRONYM.fullmatch(word)):
        return False
    if not found[1]:
        return word.lower() in _INITIALISMS or (found[2].lower() in _INITIALISMS and word != "Ids")
    letters = found[1].lower()
    if letters in _INITIALISMS or letters in _LOOK_LIKE_WORDS or letters in _WORDS_WHEN_SHOUTED:
        return True
    if letters in _SAID_AS_WORDS or letters in _SHORT_WORDS:
        return False
    return len(letters) <= 3 or not _SAYABLE.fullmatch(letters)


def is_spelled(found: re.Match[str]) -> bool:
    """Whether the word is spelled where it stands."""
    word = found[0]
    if len(word) > 1:
        return is_acronym(word) and not (word.isupper() and _is_shouted(found) and _may_be_word(word.lower()))
    if word not in "AI":
        return "B" <= word <= "Z"
    text, (start, end) = found.string, found.span()
    if word == "I":
        return bool(re.fullmatch(r"\W?[A-Z] ", text[max(start - 3, 0) : start]))
    inside = _INSIDE_SENTENCE.search(text, max(start - 2, 0), start)
    return bool(_LETTER_AFTER.match(text, end) or (inside and not _is_shouted(found)))


def _may_be_word(letters: str) -> bool:
    if letters in _INITIALISMS or letters in _LOOK_LIKE_WORDS:
        return False
    return letters in _WORDS_WHEN_SHOUTED or (bool(re.search("[aeiou]", letters)) and looks_indian(letters))


def _is_shouted(found: re.Match[str]) -> bool:
    text, (start, end) = found.string, found.span()
    return bool(_SHOUTED_AFTER.match(text, end) or _SHOUTED_BEFORE.search(text, max(start - 14, 0), start))
