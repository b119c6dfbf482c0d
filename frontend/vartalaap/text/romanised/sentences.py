"""Rewrite the Hindi words of a text in Devanagari, sentence by sentence."""

from collections.abc import Iterator

from msgspec.structs import replace

from vartalaap.text.romanised.homographs import RULES, Context
from vartalaap.text.romanised.language import DEVANAGARI, NO_EVIDENCE, TELLING, Reading, in_hindi_clause
from vartalaap.text.romanised.reader import LONGEST_WORD, Reader
from vartalaap.text.words import Word

_SENTENCE_ENDS = frozenset(".!?।")


def rewrite(words: list[Word], reader: Reader) -> list[Word]:
    readings = _readings(words, reader)
    rewritten: list[Word] = []
    after_hindi = False
    for span in _sentences(words):
        sentence = words[span]
        if after_hindi or any(reading.evidence >= TELLING for reading in readings[span]):
            labels = in_hindi_clause(sentence, readings[span], after_hindi)
            sentence = _rewrite_sentence(sentence, readings[span], labels, reader)
            after_hindi = any(labels)
        rewritten += sentence
    return rewritten


def _readings(words: list[Word], reader: Reader) -> list[Reading]:
    """Words that read out a number, code, address or abbreviation were not typed, and say nothing."""
    readings = [
        NO_EVIDENCE
        if word.spelled or len(word.text) > min(word.end - word.start, LONGEST_WORD)
        else reader.read(word.text)
        if word.text.isascii()
        else DEVANAGARI
        for word in words
    ]
    for at, word in enumerate(words[1:], 1):
        if word.joined or word.start == words[at - 1].start:
            readings[at - 1] = readings[at] = NO_EVIDENCE
    return readings


def _sentences(words: list[Word]) -> Iterator[slice]:
    start = 0
    for end, word in enumerate(words, 1):
        if end == len(words) or (word.after and not _SENTENCE_ENDS.isdisjoint(word.after)):
            yield slice(start, end)
            start = end


def _rewrite_sentence(
    words: list[Word], readings: list[Reading], labels: list[bool], reader: Reader
) -> list[Word]:
    # Capitals mark names, except at the start or where every word has one.
    marks_names = any(word.text.islower() for word in words)
    hindi = [
        at
        for at, reading in enumerate(readings)
        if labels[at] and reading.hindi and not (reading.name and at and marks_names)
    ]
    texts = [word.text.lower() for word in words]
    for at in hindi:
        texts[at] = readings[at].devanagari or reader.spell(texts[at])
    rewritten = list(words)
    for at in hindi:
        rule = RULES.get(words[at].text.lower())
        if text := rule(Context.around(at, words, texts)) if rule else texts[at]:
            rewritten[at] = replace(words[at], text=text)
        texts[at] = rewritten[at].text.lower()
    return rewritten
