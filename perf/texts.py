"""The texts that the benchmarks speak."""

import json
from pathlib import Path
from typing import NamedTuple

SPEECH = Path(__file__).parents[1] / "tests" / "data" / "speech.jsonl"
ONE_WORD_REPLIES = {
    "saanvi": ["हाँ।", "नहीं।", "जी।", "शुक्रिया।", "नमस्ते!"],
    "sahil": ["हाँ।", "ज़रूर।", "क्या?"],
    "kiara": ["Yes.", "No.", "Okay.", "Hello!", "Sorry?"],
    "ananya": ["Yes.", "Thanks.", "Done."],
}


class Line(NamedTuple):
    voice: str
    text: str


def sentences() -> list[Line]:
    cases = map(json.loads, SPEECH.read_text(encoding="utf-8").splitlines())
    return [Line(case["voice"], case["text"]) for case in cases]


def one_word_replies() -> list[Line]:
    return [Line(voice, text) for voice, texts in ONE_WORD_REPLIES.items() for text in texts]


def paragraph(voice: str, characters: int) -> Line:
    """As many of the voice's sentences as fit, longest first, and over again if need be."""
    own = [line.text for line in reversed(sentences()) if line.voice == voice]
    text = ""
    for sentence in own * characters:
        if len(text) + len(sentence) > characters:
            break
        text += sentence + " "
    return Line(voice, text.strip())
