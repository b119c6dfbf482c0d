"""Hindi number words."""

from vartalaap.text.normalise.patterns import listed

BELOW_HUNDRED = listed("""
    शून्य एक दो तीन चार पाँच छह सात आठ नौ
    दस ग्यारह बारह तेरह चौदह पंद्रह सोलह सत्रह अठारह उन्नीस
    बीस इक्कीस बाईस तेईस चौबीस पच्चीस छब्बीस सत्ताईस अट्ठाईस उनतीस
    तीस इकतीस बत्तीस तैंतीस चौंतीस पैंतीस छत्तीस सैंतीस अड़तीस उनतालीस
    चालीस इकतालीस बयालीस तैंतालीस चौवालीस पैंतालीस छियालीस सैंतालीस अड़तालीस उनचास
    पचास इक्यावन बावन तिरपन चौवन पचपन छप्पन सत्तावन अट्ठावन उनसठ
    साठ इकसठ बासठ तिरसठ चौंसठ पैंसठ छियासठ सड़सठ अड़सठ उनहत्तर
    सत्तर इकहत्तर बहत्तर तिहत्तर चौहत्तर पचहत्तर छिहत्तर सतहत्तर अठहत्तर उन्यासी
    अस्सी इक्यासी बयासी तिरासी चौरासी पचासी छियासी सत्तासी अट्ठासी नवासी
    नब्बे इक्यानवे बानवे तिरानवे चौरानवे पचानवे छियानवे सत्तानवे अट्ठानवे निन्यानवे
""")
SCALES = ((10**11, "खरब"), (10**9, "अरब"), (10**7, "करोड़"), (10**5, "लाख"), (1000, "हज़ार"), (100, "सौ"))

_ORDINAL_STEMS = {1: "पहल", 2: "दूसर", 3: "तीसर", 4: "चौथ", 6: "छठ"}
_ORDINAL_ENDINGS = {"ा": "वाँ", "ी": "वीं", "े": "वें"}


def cardinal(value: int) -> str:
    if value < 100:
        return BELOW_HUNDRED[value]
    size, name = next(scale for scale in SCALES if value >= scale[0])
    head, rest = f"{cardinal(value // size)} {name}", value % size
    return f"{head} {cardinal(rest)}" if rest else head


def ordinal(value: int, vowel: str) -> str:
    """The vowel sign carries gender and case."""
    if value in _ORDINAL_STEMS:
        return _ORDINAL_STEMS[value] + vowel
    return ("सौ" if value == 100 else cardinal(value)) + _ORDINAL_ENDINGS[vowel]


def year(value: int) -> str:
    if not 1100 <= value < 2000:
        return cardinal(value)
    century, rest = divmod(value, 100)
    return f"{cardinal(century)} सौ {cardinal(rest) if rest else ''}"


def with_quarters(whole: int, quarters: int) -> str:
    """One to three quarters more than a whole number from 1 to 98: सवा दो, ढाई, पौने तीन."""
    if quarters == 1:
        return f"सवा {cardinal(whole)}"
    if quarters == 3:
        return f"पौने {cardinal(whole + 1)}"
    return {1: "डेढ़", 2: "ढाई"}.get(whole) or f"साढ़े {cardinal(whole)}"
