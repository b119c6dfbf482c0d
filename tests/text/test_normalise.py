"""What the scorer cannot see: spans, spelling, pauses and refusals, and values that are easy to change."""

import unicodedata

import pytest

from vartalaap.errors import ApiError
from vartalaap.text.normalise import normalise, split_words
from vartalaap.text.words import written


def read(text, language="en-IN", digits="hi"):
    return written(normalise(text, language, digits))


def spelled(words):
    return " ".join(word.text for word in words if word.spelled)


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("20 $5 bills", "twenty, five dollars bills"),
        ("in <3 days", "in less than three days"),
        ("₹99 - 365 days", "ninety nine rupees— three hundred sixty five days"),
        ("Plan 1 - ₹299", "Plan one— two hundred ninety nine rupees"),
        ("EMI 2 - 4500", "EMI two— four thousand five hundred"),
        ("Amount - ₹500", "Amount— five hundred rupees"),
        ("Rs-500", "five hundred rupees"),
        ("₹-500", "minus five hundred rupees"),
        ("OTP -4829", "OTP— four eight two nine"),
        ("Rs.50 or $.50", "fifty rupees or fifty cents"),
        ("₹5 to 10 lakh", "five to ten lakh rupees"),
        ("₹2 lakh crore", "two lakh crore rupees"),
        ("₹12 LPA", "twelve lakh rupees per annum"),
        ("50k rupees", "fifty thousand rupees"),
        ("₹1, 25, 000", "one lakh twenty five thousand rupees"),
        ("₹50, 100 or 200", "fifty rupees, one hundred or two hundred"),
        ("₹1.005", "one point zero zero five rupees"),
        ("₹20 L size", "twenty rupees L size"),
        ("a 2L bottle", "a two liter bottle"),
        ("a loan of 2L", "a loan of two lakh"),
        ("Temp:-5°C", "Temp: minus five degrees Celsius"),
        ("from 1/2 to 3/4", "from half to three quarters"),
        ("में 345678 घर", "में three lakh forty five thousand six hundred seventy eight घर"),
        ("ticket 1845 का है", "ticket one thousand eight hundred forty five का है"),
        ("Say yes or no. 2 options.", "Say yes or no. two options."),
        ("Wait a sec. 5 left.", "Wait a sec. five left."),
        ("10⁵", "ten to the power of five"),
        ("1②", "one, two"),
        ("12/3 MG Road", "twelve by three MG Road"),
        ("Your OTP is 482,913", "Your OTP is four eight two, nine one three"),
        ("OTP 4829 10 minutes", "OTP four eight two nine, ten minutes"),
        ("31/02/2026", "three one slash zero two slash two zero two six"),
        ("born 23/06/87", "born twenty third June eighty seven"),
        ("at 1830 hrs", "at six thirty P M"),
        ("lasts 1500 hours", "lasts one thousand five hundred hours"),
        ('say "press 5"', "say “press five”"),
        ("no 24-hour service", "no twenty four hour service"),
        ("Open an RD", "Open an RD"),
        ("৫০০ points", "five hundred points"),
        ("₩500", "won five hundred"),
    ],
)
def test_a_value_is_never_changed(text, spoken):
    assert read(text) == spoken


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("Bring one (a passport works)—then wait.", "Bring one (a passport works)— then wait."),
        ("Really?!! Yes...ok", "Really? Yes… ok"),
        ("Come at 8 p.m. Bring ID.", "Come at eight P M. Bring ID."),
        ("Come at 8 p.m. on Monday.", "Come at eight P M on Monday."),
        ("Meet R.K. Rao in the U.S. Then call.", "Meet R K Rao in the U S. Then call."),
        ("Choose Plan B. Keep it.", "Choose Plan B. Keep it."),
        ("Tea, milk, etc. Thanks.", "Tea, milk, et cetera. Thanks."),
        ("Total\r\n\r\nDone", "Total. Done"),
        ("You need:\n- tea\n- milk", "You need: tea. milk"),
        ("| Item | Price |\n|---|---|\n| Tea | ₹20 |", "Item, Price. Tea, twenty rupees"),
        ("Thank you👍Please wait", "Thank you, Please wait"),
        ("one<br>Two &amp; <b>three</b>", "one. Two and three"),
        ("ठीक है| चलिए॥", "ठीक है। चलिए।"),
        ("₹5 लाख. धन्यवाद.", "five lakh rupees. धन्यवाद."),
        ("ए.के. शर्मा", "ए के शर्मा"),
        ("She said नमस्ते to José.", "She said नमस्ते to José."),
    ],
)
def test_a_full_stop_ends_a_sentence_and_nothing_else(text, spoken):
    assert read(text) == spoken


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        ("Your OTP, EMI, KYC and PNR", "OTP EMI KYC PNR"),
        ("Your PIN, PAN and SIM from NASA", ""),
        ("PLEASE TELL US IF IT IS A GOOD OTP, RAHUL SHARMA", "OTP"),
        ("AAPKA KYC KAL TAK HO JAYEGA", "KYC"),
        ("The IT team in the US", "IT US"),
        ("aapka otp aur upi id", "otp upi id"),
        ("Two EMIs by video-KYC or ICICI's IMPS", "EMIs KYC ICICI's IMPS"),
        ("A cat and I chose plan A today", "A"),
        ("PAN AIBPD1234E", "A I B P D E"),
        ("Your PNR is HAXQEM.", "PNR H A X Q E M"),
        ("cash OR card, NOT both", ""),
        ("at 5 AM", "A M"),
    ],
)
def test_what_is_spelled(text, letters):
    words = normalise(text, "en-IN", "hi")
    assert spelled(words) == letters
    assert spelled(split_words(written(words))) == letters


def test_spans_point_into_the_callers_text():
    text = "🙂  **Pay** ₹\u00a0४९९\u200b to\r\n[Jose\u0301](https://a.in) &amp; Dr. Rao"
    assert [
        (word.text, text[word.start : word.end], word.joined) for word in normalise(text, "en-IN", "hi")
    ] == [
        ("Pay", "Pay", False),
        ("four", "₹\u00a0४९९", False),
        ("hundred", "₹\u00a0४९९", True),
        ("ninety", "₹\u00a0४९९", True),
        ("nine", "₹\u00a0४९९", True),
        ("rupees", "₹\u00a0४९९", True),
        ("to", "to", False),
        ("José", "Jose\u0301", False),
        ("and", "&amp;", False),
        ("Doctor", "Dr.", False),
        ("Rao", "Rao", False),
    ]


@pytest.mark.parametrize("digits", ["hi", "mixed", "en"])
def test_an_otp_is_the_same_in_either_script(digits):
    names = "सात शून्य पाँच, एक नौ चार" if digits == "hi" else "seven zero five, one nine four"
    for otp in ("705194", "७०५१९४"):
        assert read(f"आपका OTP {otp} है।", "hi-IN", digits) == f"आपका OTP {names} है।"


def test_either_unicode_form_gives_the_same_words():
    text = "₹5 ह\u095bार का café, 2 \u095eरवरी"
    assert read(text, "hi-IN") == read(unicodedata.normalize("NFD", text), "hi-IN")
    assert read(text, "hi-IN") == "पाँच हज़ार रुपये का café, दो फ़रवरी"


@pytest.mark.parametrize("text", ["?!…", "। । ।", "🙂🙂", "-" * 3000, "\u200b", "***", "ा", "👨‍👩‍👧 🇮🇳"])
def test_nothing_to_say(text):
    assert normalise(text, "hi-IN", "hi") == split_words(text) == []


@pytest.mark.parametrize(
    ("word", "script"), [("வணக்கம்", "Tamil"), ("নমস্কার", "Bengali"), ("سلام", "Arabic"), ("你好", "Chinese")]
)
@pytest.mark.parametrize("split", [read, split_words])
def test_a_script_we_cannot_speak_is_named(word, script, split):
    with pytest.raises(ApiError) as refusal:
        split(f"Say {word} now")
    assert refusal.value.status == 400
    assert refusal.value.message.startswith(f'text: cannot speak {script} script, as in "{word}"')


def test_raw_text_is_only_split():
    text = "Dr Rao (the ENT) said “नमस्ते”, etc।"
    assert written(split_words(text)) == text


@pytest.mark.parametrize(("text", "found"), [("pay 5", "5"), ("pay ५", "5"), ("pay ₹", "₹"), ("ten %", "%")])
def test_raw_text_that_needs_reading_is_refused(text, found):
    with pytest.raises(ApiError, match=f'^text: raw text .* has "{found}" at character 5;'):
        split_words(text)
