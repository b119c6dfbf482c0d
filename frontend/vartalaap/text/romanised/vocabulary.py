"""Hindi and English words with their frequencies, read from the installed `wordfreq` package.

A frequency is a Zipf value: log10 of the uses in a billion words. Every score and cost in this package is
on that scale, so a cost of 1 means "ten times less likely".
"""

import re
from collections.abc import Iterator

import wordfreq

# Rarer entries of the English list are mostly names and foreign words, Hindi among them.
RAREST_ENGLISH = 2.0

_HINDI_WORD = re.compile("(?:[अ-ऋएऐओऔ][ँंः]?|[क-ह]़?(?:्|[ा-ृेैोौ]?[ँंः]?))+")
_VERB_ENDINGS = "ना ने नी ता ते ती तीं कर के"
_VOWEL_ENDINGS = "ा े ी ीं ो ें ूँ िए िएगा ेगा ेगी ेंगे ेंगी ोगे ोगी ूँगा ूँगी"
_ENDINGS_AFTER_VOWEL = "या ए ई ईं ओ एँ ऊँ इए इएगा एगा एगी एँगे एँगी ओगे ओगी ऊँगा ऊँगी"


def english_words() -> dict[str, float]:
    return {word: zipf for word, zipf in _read("en") if zipf >= RAREST_ENGLISH}


def hindi_words() -> dict[str, float]:
    """The listed words without their common misspellings, and every form of the verbs among them."""
    listed = {word: zipf for word, zipf in _read("hi") if _HINDI_WORD.fullmatch(word)}
    # नही and मे are frequent enough to be listed, but only as slips for नहीं and में.
    words = {word: zipf for word, zipf in listed.items() if listed.get(word + "ं", 0) < zipf + 0.55}
    for form, zipf in _verb_forms(listed):
        words.setdefault(form, zipf)
    return words


def _read(language: str) -> Iterator[tuple[str, float]]:
    # The file itself, as wordfreq's other readers keep all 320,000 English words for good.
    for centibels, words in enumerate(wordfreq.read_cBpack(wordfreq.available_languages()[language])):
        zipf = wordfreq.cB_to_zipf(-centibels)
        yield from ((word, zipf) for word in words)


def _verb_forms(listed: dict[str, float]) -> Iterator[tuple[str, float]]:
    """The list is mostly news, so it lacks much of what a caller is told: दबाइए, भेजूँगी, चुनिए."""
    for word, zipf in listed.items():
        stem = word.removesuffix("ने")
        if (
            stem != word
            and len(stem) > 1
            and stem[-1] not in "ि्ुं"
            and any(stem + ending in listed for ending in ("ना", "ता", "कर"))
        ):
            open_stem = stem[-1] in "ाीूेो"
            endings = f"{_VERB_ENDINGS} {_ENDINGS_AFTER_VOWEL if open_stem else _VOWEL_ENDINGS}"
            yield from ((stem + ending, min(zipf - 0.5, 3.5)) for ending in ["", *endings.split()])
