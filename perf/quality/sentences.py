"""What the report has the voices say. The voice search uses none of it."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

SPEECH = Path(__file__).parents[2] / "tests/data/speech.jsonl"
SET_BY_LANGUAGE = {"hi-IN": "saanvi", "en-US": "kiara", "en-IN": "ananya"}
# Places in a language's set, which runs from short to long. These are about 3 to 5 s.
SHARED = (15, 18, 21, 16, 19, 22)


class Sentence(NamedTuple):
    text: str
    # What Whisper should write: for Hinglish, all in Devanagari.
    reference: str


def shared(language: str, count: int) -> list[Sentence]:
    """The same for every voice of the language, so that voices can be compared."""
    return [_set(language)[place] for place in SHARED[:count]]


def in_turn(language: str, turn: int, count: int) -> list[Sentence]:
    """Spread from short to long, and different for each voice, so that together they cover the set."""
    everything = _set(language)
    return [everything[(turn + part * len(everything) // count) % len(everything)] for part in range(count)]


@cache
def _set(language: str) -> list[Sentence]:
    rows = map(json.loads, SPEECH.read_text(encoding="utf-8").splitlines())
    return [
        Sentence(row["text"], row.get("reference", row["text"]))
        for row in rows
        if row["voice"] == SET_BY_LANGUAGE[language]
    ]
