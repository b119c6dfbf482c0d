"""Currencies, scales and units: how each is written, and its names."""

from vartalaap.text.normalise.patterns import listed
from vartalaap.text.normalise.things import Currency, Noun


def _by_form(table: str) -> dict[str, Noun]:
    """Rows are `written forms | singular | plural, if irregular | Hindi`; `_` is a space within a form."""
    nouns: dict[str, Noun] = {}
    for row in table.strip().splitlines():
        forms, one, many, *hindi = (cell.strip() for cell in row.split("|"))
        noun = Noun(one, many or one + "s", *hindi)
        nouns |= {form.replace("_", " "): noun for form in forms.split()}
    return nouns


def _dollar_of(english: str, hindi: str) -> Currency:
    return Currency(Noun(f"{english} dollar", f"{english} dollars", f"{hindi} डॉलर"), _CENT)


_CENT = Noun("cent", "cents", "सेंट")
PAISA = Noun("paisa", "paise", "पैसे", "पैसा")
RUPEE = Currency(Noun("rupee", "rupees", "रुपये", "रुपया"), PAISA)
_DOLLAR = Currency(Noun("dollar", "dollars", "डॉलर"), _CENT)
_EURO = Currency(Noun("euro", "euros", "यूरो"), _CENT)
_POUND = Currency(Noun("pound", "pounds", "पाउंड"), Noun("penny", "pence", "पेंस"))

CURRENCY_SIGNS = {
    **dict.fromkeys(("₹", "rs", "re", "inr", "रु", "रू"), RUPEE),
    **dict.fromkeys(("$", "us$", "usd"), _DOLLAR),
    **dict.fromkeys(("€", "eur"), _EURO),
    **dict.fromkeys(("£", "gbp"), _POUND),
    **dict.fromkeys(("¥", "jpy"), Currency(Noun("yen", "yen", "येन"))),
    "aed": Currency(Noun("dirham", "dirhams", "दिरहम")),
    **dict.fromkeys(("cad", "c$", "ca$"), _dollar_of("Canadian", "कनाडाई")),
    **dict.fromkeys(("aud", "a$", "au$"), _dollar_of("Australian", "ऑस्ट्रेलियाई")),
    **dict.fromkeys(("sgd", "s$"), _dollar_of("Singapore", "सिंगापुर")),
}
CURRENCY_WORDS = {
    **dict.fromkeys(listed("rupees rupee रुपये रुपए रुपया रूपये रूपए rupaye rupay rupaya rupaiye rupye"), RUPEE),
    **dict.fromkeys(("dollars", "dollar", "डॉलर"), _DOLLAR),
    **dict.fromkeys(("euros", "euro"), _EURO),
}

KEPT_AS_WRITTEN = frozenset(("rupees", "रुपये", "रुपए", "dollars", "डॉलर"))

SCALE_WORDS = _by_form("""
    hundred सौ sau                          | hundred  | | सौ
    thousand हज़ार हजार hazar hazaar hajar  | thousand | | हज़ार
    lakh lakhs लाख                          | lakh     | | लाख
    crore crores करोड़ करोड karod           | crore    | | करोड़
    अरब                                     | billion  | | अरब
    million मिलियन                          | million  | | मिलियन
    billion बिलियन                          | billion  | | बिलियन
    trillion                                | trillion | | ट्रिलियन
""")
_SHORT_SCALES = {
    "thousand": "k",
    "lakh": "l lac lacs lpa",
    "crore": "cr crs",
    "million": "m mn mm",
    "billion": "b bn",
}
SCALES = SCALE_WORDS | {
    form: SCALE_WORDS[word] for word, forms in _SHORT_SCALES.items() for form in forms.split()
}

# Matched in either case.
UNITS = _by_form("""
    %                              | percent            | percent             | प्रतिशत
    ¢                              | cent               |                     | सेंट
    kg kgs किग्रा कि.ग्रा          | kilogram           |                     | किलोग्राम
    gm gms                         | gram               |                     | ग्राम
    mg मिग्रा मि.ग्रा              | milligram          |                     | मिलीग्राम
    mcg ug                         | microgram          |                     | माइक्रोग्राम
    lb lbs                         | pound              |                     | पाउंड
    oz                             | ounce              |                     | औंस
    fl_oz fl._oz                   | fluid ounce        |                     | फ़्लूइड औंस
    km kms किमी कि.मी              | kilometer          |                     | किलोमीटर
    mtr mtrs                       | meter              |                     | मीटर
    cm cms सेमी से.मी              | centimeter         |                     | सेंटीमीटर
    mm मिमी मि.मी                  | millimeter         |                     | मिलीमीटर
    mi                             | mile               |                     | मील
    ft                             | foot               | feet                | फ़ुट
    yd yds                         | yard               |                     | गज़
    sq_ft sq._ft sq.ft sqft ft^2   | square foot        | square feet         | वर्ग फ़ुट
    sq_m sq._m sq.m sqm m^2        | square meter       |                     | वर्ग मीटर
    sq_km km^2                     | square kilometer   |                     | वर्ग किलोमीटर
    sq_yd sq._yd sq_yds            | square yard        |                     | वर्ग गज़
    m^3                            | cubic meter        |                     | घन मीटर
    ltr ltrs                       | liter              |                     | लीटर
    ml मि.ली                       | milliliter         |                     | मिलीलीटर
    ul mcl                         | microliter         |                     | माइक्रोलीटर
    cumm cu.mm mm^3                | cubic millimeter   |                     | घन मिलीमीटर
    dl                             | deciliter          |                     | डेसीलीटर
    gal                            | gallon             |                     | गैलन
    tsp                            | teaspoon           |                     | छोटा चम्मच
    tbsp                           | tablespoon         |                     | बड़ा चम्मच
    mph                            | mile per hour      | miles per hour      | मील प्रति घंटा
    kmph kph km/h km/hr            | kilometer per hour | kilometers per hour | किलोमीटर प्रति घंटा
    kmpl                           | kilometer per liter | kilometers per liter | किलोमीटर प्रति लीटर
    sec secs                       | second             |                     | सेकंड
    min mins                       | minute             |                     | मिनट
    hr hrs                         | hour               |                     | घंटे | घंटा
    wk wks                         | week               |                     | हफ़्ते | हफ़्ता
    mo mos mth mths                | month              |                     | महीने | महीना
    yr yrs                         | year               |                     | साल
    pc pcs                         | piece              |                     | पीस
    pt pts                         | point              |                     | पॉइंट
    °c °_c                         | degree Celsius     | degrees Celsius     | डिग्री सेल्सियस
    °f °_f                         | degree Fahrenheit  | degrees Fahrenheit  | डिग्री फ़ारेनहाइट
    ° deg                          | degree             |                     | डिग्री
    kw                             | kilowatt           |                     | किलोवाट
    kwh                            | kilowatt hour      |                     | किलोवाट घंटे
    kcal                           | kilocalorie        |                     | किलो कैलोरी
    hz                             | hertz              | hertz               | हर्ट्ज़
    ghz                            | gigahertz          | gigahertz           | गीगाहर्ट्ज़
    mhz                            | megahertz          | megahertz           | मेगाहर्ट्ज़
    mmol                           | millimole          |                     | मिलीमोल
    mmhg mm_hg                     | millimeter of mercury | millimeters of mercury | M M H G
""") | {
    form: Noun(letters, letters, letters)
    for form in listed("kb mb gb tb kbps mbps gbps mah bpm rpm cc iu")
    for letters in [" ".join(form.upper())]
}
# Matched only in this case: 5g is a weight and 5G a network.
LETTER_UNITS = _by_form("""
    g   | gram   | | ग्राम
    m   | meter  | | मीटर
    l L | liter  | | लीटर
    h   | hour   | | घंटे | घंटा
    s   | second | | सेकंड
    ms  | millisecond | | मिलीसेकंड
    W   | watt   | | वाट
    V   | volt   | | वोल्ट
""")


INCH = Noun("inch", "inches", "इंच")


def unit_named(written: str) -> Noun | None:
    return LETTER_UNITS.get(written) or UNITS.get(written.lower())
