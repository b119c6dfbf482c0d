"""How far a transcript is from what was said: in words for English, in characters for Hindi."""

import json
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from huggingface_hub import hf_hub_download
from rapidfuzz.distance import Levenshtein
from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

from perf.judges.transcriber import MODEL

# Writers of Hindi drop the nukta and swap the two nasal marks freely.
HINDI_SPELLINGS = str.maketrans({"\N{DEVANAGARI SIGN NUKTA}": None, "ँ": "ं"})


def error_rate(said: Sequence[str], heard: Sequence[str], language: str) -> float:
    """Edits per word or character. Whisper can fail on a whole clip, so no sentence counts over 100%."""
    units = letters if language == "hi" else _english_words
    pairs = [(units(truth), units(guess)) for truth, guess in zip(said, heard, strict=True)]
    edits = sum(min(len(truth), Levenshtein.distance(truth, guess)) for truth, guess in pairs)
    return edits / sum(len(truth) for truth, _ in pairs)


def letters(text: str) -> list[str]:
    folded = unicodedata.normalize("NFD", text.lower()).translate(HINDI_SPELLINGS)
    return [character for character in folded if unicodedata.category(character)[0] in "LMN"]


def _english_words(text: str) -> list[str]:
    return str(_english_normalizer()(text)).split()


@cache
def _english_normalizer() -> EnglishTextNormalizer:
    """Whisper's own: it evens out case, contractions, British spellings and numbers."""
    return EnglishTextNormalizer(json.loads(Path(hf_hub_download(MODEL, "normalizer.json")).read_bytes()))
