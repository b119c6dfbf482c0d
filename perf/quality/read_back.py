"""Numbers survive: an OTP, a phone number or an amount is spoken, and no digit is heard as another.

Whisper garbles numbers when it turns them into digits, and spells Hindi by ear. So it writes words, and
they must be nearer to the right number's words than to those of any number with one digit changed.
"""

import re
import string
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from perf.judges.errors import letters
from perf.quality.panel import Panel
from perf.quality.plan import Figure, Plan
from perf.quality.sentences import Sentence
from perf.quality.service import Service, Voice

CASES = {
    "saanvi": [
        "आपका OTP 482913 है।",
        "कृपया 98250 16374 पर फ़ोन करें।",
        "आपके खाते में ₹4,700 जमा हुए हैं।",
        "कुल रकम ₹2,03,905 है।",
    ],
    "kiara": [
        "Your verification code is 730594.",
        "Please call 415-555-0182.",
        "Your balance is $1,284.",
        "We refunded $60,517 today.",
    ],
    "ananya": [
        "Your OTP is 269047.",
        "Please call 98440 77712.",
        "Your EMI is ₹14,350.",
        "We have credited ₹7,816 today.",
    ],
}
# Whisper confuses voicing, aspiration, retroflexion and vowel length. No two digits differ by these alone.
BY_EAR = str.maketrans("खगघछजझटठडढथदधीूौ", "कककचचचतततततततिुो", "्ं")


def check_numbers(panel: Panel, plan: Plan) -> Iterator[Figure]:
    for voice in plan.named(*CASES):
        texts = CASES[voice.id][: 1 if plan.quick else None]
        takes = panel.record(voice, [Sentence(text, text) for text in texts])
        heard = panel.transcribe(takes, in_words=True)
        right = sum(_survives(*pair, voice, panel.service) for pair in zip(texts, heard, strict=True))
        yield Figure(f"{voice.id}, numbers read back", right, len(texts))


def _survives(text: str, heard: str, voice: Voice, service: Service) -> bool:
    def distance(written: str) -> int:
        return Levenshtein.distance(_sounds(service.normalize(voice, written)), _sounds(heard))

    return distance(text) < min(map(distance, _with_one_digit_changed(text)))


def _sounds(text: str) -> str:
    return "".join(letters(text)).translate(BY_EAR)


def _with_one_digit_changed(text: str) -> Iterator[str]:
    for digit in re.finditer(r"\d", text):
        for other in string.digits.replace(digit[0], ""):
            yield text[: digit.start()] + other + text[digit.end() :]
