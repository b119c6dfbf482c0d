"""Hindi and English words with their frequencies, read from the installed `wordfreq` package.

A frequency is a Zipf value: log10 of the uses in a billion words. Every score and cost in this package is
on that scale, so a cost of 1 means "ten times less likely".
"""

import re
from collections.abc import Iterator
from itertools import chain

import wordfreq

from vartalaap.text.romanised.exceptions import SERVICE_VERBS, SERVICE_WORDS, word_set

# Rarer entries of the English list are mostly names and foreign words, Hindi among them.
RAREST_ENGLISH = 2.0
_SERVICE_ZIPF, _VERB_FORM_ZIPF, _CAUSATIVE_ZIPF = 5.3, 3.8, 2.9

_HINDI_WORD = re.compile("(?:[अ-ऋएऐओऔ][ँंः]?|[क-ह]़?(?:्|[ा-ृेैोौ]?[ँंः]?))+")
_STEM = re.compile(".+[^ि्ुं]")
# Those with short vowels only, which take वा unchanged: बढ़ gives बढ़वा.
_SHORT_STEM = re.compile("[^ाीूेैोौआईऊएऐओऔ]{2,5}")
_ENDINGS = word_set("ना ने नी ता ते ती तीं कर के")
_ENDINGS_AFTER_CONSONANT = word_set("ा े ी ीं ो ें ूँ िए िएगा ेगा ेगी ेंगे ेंगी ोगे ोगी ूँगा ूँगी")
_ENDINGS_AFTER_VOWEL = word_set("या ए ई ईं ओ एँ ऊँ इए इएगा एगा एगी एँगे एँगी ओगे ओगी ऊँगा ऊँगी")


def english_words() -> dict[str, float]:
    return {word: zipf for word, zipf in _read("en") if zipf >= RAREST_ENGLISH}


def hindi_words() -> dict[str, float]:
    """The listed words without their common misspellings, and every form of the verbs among them."""
    listed = {word: zipf for word, zipf in _read("hi") if _HINDI_WORD.fullmatch(word)}
    # नही and मे are frequent enough to be listed, but only as slips for नहीं and में.
    words = {word: zipf for word, zipf in listed.items() if listed.get(word + "ं", 0) < zipf + 0.55}
    for form, zipf in chain(_verb_forms(listed), ((word, _SERVICE_ZIPF) for word in SERVICE_WORDS)):
        words[form] = max(zipf, words.get(form, 0))
    return words


def _read(language: str) -> Iterator[tuple[str, float]]:
    # The file itself, as wordfreq's other readers keep all 320,000 English words for good.
    for centibels, words in enumerate(wordfreq.read_cBpack(wordfreq.available_languages()[language])):
        zipf = wordfreq.cB_to_zipf(-centibels)
        yield from ((word, zipf) for word in words)


def _verb_forms(listed: dict[str, float]) -> Iterator[tuple[str, float]]:
    """The list is mostly news, so it lacks much of what a caller is told: दबाइए, भेजूँगी, चुनिए."""
    stems = dict.fromkeys(SERVICE_VERBS, _VERB_FORM_ZIPF)
    for word, zipf in listed.items():
        stem = word.removesuffix("ने")
        if stem != word and _STEM.fullmatch(stem) and any(stem + end in listed for end in ("ना", "ता", "कर")):
            stems.setdefault(stem, min(zipf - 0.7, _VERB_FORM_ZIPF))
    for stem in list(filter(_SHORT_STEM.fullmatch, stems)):
        stems.setdefault(stem + "वा", _CAUSATIVE_ZIPF)
    for stem, zipf in stems.items():
        endings = _ENDINGS_AFTER_VOWEL if stem[-1] in "ाीूेो" else _ENDINGS_AFTER_CONSONANT
        yield from ((stem + ending, zipf) for ending in ["", *_ENDINGS, *endings])
