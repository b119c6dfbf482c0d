"""The whole text front: from what a bot wrote to the chunks that the model speaks."""

import functools
from bisect import bisect_left
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

import msgspec

from vartalaap.errors import ApiError
from vartalaap.text.chunker import Chunk, chunk
from vartalaap.text.normalise import normalise, split_words
from vartalaap.text.normalise.dictionary import NO_DICTIONARY, Dictionary
from vartalaap.text.normalise.tags import read_tags
from vartalaap.text.pronounce import Pronouncer
from vartalaap.text.romanised import to_devanagari
from vartalaap.text.words import Digits, Language, Word, written

__all__ = ["Chunk", "Reader", "Script", "prepare", "warm_up"]

_pronouncer = functools.cache(Pronouncer)


class Script(msgspec.Struct, frozen=True):
    """What is said for a text, or for one passage of a live text."""

    # The caller's text, from its very start to the end of this passage.
    text: str
    normalized: str
    chunks: list[Chunk]
    # The caller's breaks: the silence before each chunk, and then that after the last.
    silences_s: list[float]
    # Nothing will follow.
    closes: bool


class Reader(NamedTuple):
    """A way to read. Safe to use from several threads at once."""

    language: Language
    digits: Digits = "hi"
    raw: bool = False
    dictionary: Dictionary = NO_DICTIONARY

    @property
    def rewrites_hindi(self) -> bool:
        return self.language == "hi-IN" and not self.raw

    def read(self, text: str) -> Script:
        if not (words := self.words(text)):
            raise ApiError(400, "nothing to say after normalisation")
        return self.script(text, to_devanagari(words) if self.rewrites_hindi else words)

    def words(self, text: str, start: int = 0) -> list[Word]:
        if self.raw:
            return split_words(text, self.dictionary, start)
        return normalise(text, self.language, self.digits, self.dictionary, start)

    def script(self, text: str, words: list[Word], start: int = 0, closes: bool = True) -> Script:
        """For the words of the text from `start`."""
        silences: defaultdict[int, float] = defaultdict(float)
        for at, seconds in read_tags(text).breaks:
            if at >= start and seconds:
                silences[bisect_left(words, at, key=lambda word: word.start)] += seconds
        sounds = _pronouncer().pronounce(words, self.language)
        chunks = chunk(words, sounds, list(silences), opens=not start, closes=closes) if words else []
        cuts = accumulate((len(chunk.words) for chunk in chunks), initial=0)
        return Script(text, written(words), chunks, [silences[cut] for cut in cuts], closes)


def prepare(text: str, language: Language, digits: Digits = "hi", raw: bool = False) -> Script:
    """What a voice of this language says for the text."""
    return Reader(language, digits, raw).read(text)


def warm_up() -> None:
    """Load the lexicons and espeak-ng, so that the first request does not wait for them."""
    for language in ("hi-IN", "en-US", "en-IN"):
        prepare("Namaste Zorvane, aapka order ₹499 का है।", language)
