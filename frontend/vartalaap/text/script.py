"""The whole text front: from what a bot wrote to the chunks that the model speaks."""

import functools

import msgspec

from vartalaap.errors import ApiError
from vartalaap.text.chunker import Chunk, chunk
from vartalaap.text.normalise import normalise, split_words
from vartalaap.text.pronounce import Pronouncer
from vartalaap.text.romanised import to_devanagari
from vartalaap.text.words import Digits, Language, written

__all__ = ["Chunk", "Script", "prepare", "warm_up"]

_pronouncer = functools.cache(Pronouncer)


class Script(msgspec.Struct, frozen=True):
    normalized: str
    chunks: list[Chunk]


def prepare(text: str, language: Language, digits: Digits = "hi", raw: bool = False) -> Script:
    """What a voice of this language says for the text. Safe to call from several threads at once."""
    words = split_words(text) if raw else normalise(text, language, digits)
    if not words:
        raise ApiError(400, "nothing to say after normalisation")
    if language == "hi-IN" and not raw:
        words = to_devanagari(words)
    return Script(written(words), chunk(words, _pronouncer().pronounce(words, language)))


def warm_up() -> None:
    """Load the lexicons and espeak-ng, so that the first request does not wait for them."""
    for language in ("hi-IN", "en-US", "en-IN"):
        prepare("Namaste Zorvane, aapka order ₹499 का है।", language)
