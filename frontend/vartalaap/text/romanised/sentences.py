"""Rewrite the Hindi words of a text in Devanagari, sentence by sentence."""

from collections.abc import Iterator

from msgspec.structs import replace

from vartalaap.text.romanised.clues import read_sentence
from vartalaap.text.romanised.homographs import RULES, Context
from vartalaap.text.romanised.language import has_hindi, in_hindi_clause
from vartalaap.text.romanised.reader import Reader
from vartalaap.text.words import Word


def rewrite(words: list[Word], reader: Reader, after_hindi: bool) -> tuple[list[Word], bool]:
    rewritten: list[Word] = []
    for sentence in _sentences(words):
        spellings = [word.text.lower() for word in sentence]
        readings = read_sentence(sentence, spellings, reader)
        if after_hindi or has_hindi(readings):
            labels = in_hindi_clause(sentence, readings, after_hindi)
            hindi = [
                reading.devanagari if label else "" for reading, label in zip(readings, labels, strict=True)
            ]
            rewritten += _settle(sentence, spellings, hindi)
            after_hindi = any(labels)
        else:
            rewritten += sentence
    return rewritten, after_hindi


def _sentences(words: list[Word]) -> Iterator[list[Word]]:
    start = 0
    for end, word in enumerate(words, 1):
        if end == len(words) or word.ends_sentence:
            yield words[start:end]
            start = end


def _settle(words: list[Word], spellings: list[str], hindi: list[str]) -> Iterator[Word]:
    """Put in the Hindi words, letting the homographs among them look at their clause."""
    texts = [devanagari or spelling for devanagari, spelling in zip(hindi, spellings, strict=True)]
    for at, (word, devanagari) in enumerate(zip(words, hindi, strict=True)):
        if devanagari and (rule := RULES.get(spellings[at])):
            devanagari = rule(Context.around(at, words, texts))
            texts[at] = devanagari or spellings[at]
        yield replace(word, text=devanagari) if devanagari else word
