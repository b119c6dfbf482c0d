"""What the search looks for in each language, and the sentences that it tries voices on."""

from dataclasses import dataclass

from vartalaap.text.words import Language
from vartalaap.voices.catalogue import PUBLISHED, Gender

HINDI = tuple(voice for voice in PUBLISHED if voice[0] == "h")
AMERICAN = tuple(voice for voice in PUBLISHED if voice[0] == "a")
ENGLISH = tuple(voice for voice in PUBLISHED if voice[0] in "ab")


@dataclass(frozen=True)
class Brief:
    language: Language
    # Best voice first.
    names: dict[Gender, list[str]]
    # Voices with the right accent. They give most of the prosody and part of the timbre.
    natives: tuple[str, ...]
    donors: tuple[str, ...]
    # The least and the most of the timbre that donors give.
    lent: tuple[float, float]
    blends_to_try: int
    # None of these is in the quality report.
    sentences: list[str]
    # On the same words. The report measures across different sentences, and its limit is 0.85.
    most_similar: float = 0.85


BRIEFS = [
    Brief(
        "hi-IN",
        {
            "female": [
                "saanvi",
                "meera",
                "kavya",
                "priya",
                "diya",
                "isha",
                "neha",
                "pooja",
                "riya",
                "shreya",
                "tara",
            ],
            "male": [
                "sahil",
                "mahesh",
                "aarav",
                "rohan",
                "vikram",
                "kabir",
                "nikhil",
                "rahul",
                "dev",
                "manish",
            ],
        },
        natives=HINDI,
        donors=PUBLISHED,
        lent=(0.4, 0.9),
        blends_to_try=220,
        sentences=[
            "आपकी किस्त सोमवार को खाते से कट जाएगी।",
            "अच्छा, समझ गया।",
            "क्या डिलीवरी वाले भैया ने आपको फ़ोन किया था?",
            "थोड़ा धीरज रखिए, मैं पता ढूँढ रहा हूँ।",
            "छुट्टी के दिन बैंक बंद रहता है।",
        ],
    ),
    Brief(
        "en-US",
        {
            "female": ["kiara", "emily", "olivia", "grace", "hannah", "chloe", "maya", "nora", "zoe"],
            "male": ["kevin", "james", "ethan", "noah", "owen", "lucas", "henry", "caleb", "miles"],
        },
        natives=AMERICAN,
        donors=ENGLISH,
        lent=(0.2, 0.6),
        blends_to_try=130,
        sentences=[
            "The technician should reach you just before noon.",
            "Okay, one second.",
            "Would you like me to text you the tracking link?",
            "That charge was a mistake, so we've taken it off your bill.",
            "Bring a photo ID, and check in at the front desk.",
        ],
        most_similar=0.825,
    ),
    Brief(
        "en-IN",
        {
            "female": ["ananya", "aditi", "lakshmi", "nisha"],
            "male": ["arjun", "karthik", "rajiv", "siddharth"],
        },
        natives=HINDI,
        donors=PUBLISHED,
        lent=(0.3, 0.7),
        blends_to_try=70,
        most_similar=0.825,
        sentences=[
            "Your cheque book will be dispatched on Thursday.",
            "Certainly, sir.",
            "May I know which city you are calling from?",
            "The courier could not find your flat today.",
            "We have noted your request and will revert shortly.",
        ],
    ),
]
