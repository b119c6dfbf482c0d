"""What the scorer cannot see: spans, spelling, pauses and refusals, and values that are easy to change."""

import unicodedata

import pytest

from vartalaap.errors import ApiError
from vartalaap.text.normalise import normalise, split_words
from vartalaap.text.normalise.speakers.english_numbers import SMALL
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
        ("₹.75, not Rs.75", "seventy five paise, not seventy five rupees"),
        ("₹.500 or ₹.50/-", "five hundred rupees or fifty rupees"),
        ("₹10,0000", "one lakh rupees"),
        ("C$50", "fifty Canadian dollars"),
        ("Rs. 1.2 Cr or 45L", "one point two crore rupees or forty five lakh"),
        ("₹1.5-2 L", "one point five to two lakh rupees"),
        ("Buy 5L oil for Rs 900", "Buy five liters oil for nine hundred rupees"),
        ("Your balance is ₹1.25 Cr", "Your balance is one point two five crore rupees"),
        ("Bal Rs 45.20 Cr", "Balance forty five rupees and twenty paise credit"),
        ("INR 500.00 Cr", "five hundred rupees credit"),
        ("₹500 Dr", "five hundred rupees debit"),
        ("₹500 pm at 12% pa", "five hundred rupees per month at twelve percent per annum"),
        ("ETA 5m, 800m away", "ETA five minutes, eight hundred meters away"),
        ("6M tenure", "six M tenure"),
        ("Seats 101,102", "Seats one oh one, one oh two"),
        ("Flat 4-302", "Flat four, three hundred two"),
        ("EMI 03/12 paid", "EMI three out of twelve paid"),
        ("1/8-3/8", "one eighth, three eighths"),
        ("5 May - 2 PM", "fifth May— two P M"),
        ("On 5 May 1500 was paid", "On fifth May one thousand five hundred was paid"),
        ("Bengaluru 560001", "Bengaluru five six triple zero one"),
        ("Your code is RS500", "Your code is R S five double zero"),
        ("OTP is 4829.10 minutes left", "OTP is four eight two nine. ten minutes left"),
        ("OTP 4829 Rs 500", "OTP four eight two nine, five hundred rupees"),
    ],
)
def test_a_value_is_never_changed(text, spoken):
    assert read(text) == spoken


@pytest.mark.parametrize("digits", ["4829", "4500", "2024", "482913", "482900"])
@pytest.mark.parametrize(
    "sentence",
    [
        "The OTP to pay your bill is {}.",
        "The code you need for the fee is {}.",
        "OTP for payment of Rs 500 to ABC Pvt. Ltd. at amazon.in on Credit Card XX1234 on 12-01-27"
        " is {}, pay now.",
        "Your verification code for Amazon: {}",
        "You will get {} as your OTP.",
        "Please enter {} on the keypad.",
        "Your OTP is {0}. Please say {0} to the driver.",
        "OTP आपके payment के लिए {} है।",
        "OTP फिर से सुनिए, {}।",
        "आपकाOTPः {}",
    ],
)
def test_a_code_is_not_taken_for_an_amount(sentence, digits):
    words = read(sentence.format(digits), "en-US").replace(",", "")
    assert words.count(" ".join(SMALL[int(digit)] for digit in digits)) == sentence.count("{")


@pytest.mark.parametrize("amount", [4829, 4500, 45231, 145231])
@pytest.mark.parametrize(
    "sentence",
    [
        "The balance in your savings account is {}.",
        "The bill for your mobile number is {}.",
        "The EMI for loan ID 88213 is {}.",
        "The limit without PIN is {}.",
        "OTP is required above {}.",
        "Your code worked. New total\n{}",
        "Use this code and save {} today.",
        "आपके खाते में {} हैं।",
        "OTP बताइए, फिर {} का payment होगा।",
        "aapko {} dene honge",
    ],
)
def test_an_amount_is_not_taken_for_a_code(sentence, amount):
    assert read(f"{amount:,}") in read(sentence.format(amount))


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        (
            "Press 1 for bills, * to go back, or # to end",
            "Press one for bills, star to go back, or pound to end",
        ),
        ("Terms apply* Offers: * Tea", "Terms apply Offers: Tea"),
        ("a 5* hotel, a 4★ inn", "a five star hotel, a four star inn"),
        ("Blood group O- or AB+ve", "Blood group O negative or A B positive"),
        ("Grade B-", "Grade B minus"),
        ("↓3%", "down three percent"),
        ("2 x $4", "two times four dollars"),
        ("noon-1pm, the 1st-5th", "noon to one P M, the first to fifth"),
        ("password xK9#m_2", "password X K nine hash M underscore two"),
        ("Call your doctor or 911", "Call your doctor or nine one one"),
        ("ETA 1/15", "ETA January fifteenth"),
        ("Offer expires 10/25", "Offer expires October twenty fifth"),
        ("Card expires 10/25", "Card expires October twenty twenty five"),
    ],
)
def test_a_sign_keeps_its_meaning(text, spoken):
    assert read(text, "en-US") == spoken


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("Plan\nB\nSunday", "Plan. B; Sunday"),
        ("Pvt/Govt", "Private or Government"),
        ("Min.\n5 left", "Min; five left"),
        ("govt.help@a.in", "G O V T dot help at A dot in"),
    ],
)
def test_a_second_reading_finds_nothing_new(text, spoken):
    assert read(text) == spoken == read(spoken)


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
        ("AAPKA PAYMENT AAYA THA, OTP KISI KO MAT BATAYEIN", "OTP"),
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


def test_a_title_ends_no_sentence_in_raw_text():
    assert written(split_words("See Dr. Rao and डॉ. मेहता. Bye.")) == "See Dr Rao and डॉ मेहता. Bye."


@pytest.mark.parametrize(("text", "found"), [("pay 5", "5"), ("pay ५", "5"), ("pay ₹", "₹"), ("ten %", "%")])
def test_raw_text_that_needs_reading_is_refused(text, found):
    with pytest.raises(ApiError, match=f'^text: raw text .* has "{found}" at character 5;'):
        split_words(text)
