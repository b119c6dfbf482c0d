"""Rewrite the Hindi words of a text in Devanagari, sentence by sentence."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from vartalaap.text.romanised.homographs import ENGLISH_PAIRS, RULES, TITLES, Context
from vartalaap.text.romanised.language import DEVANAGARI, LOAN, NO_EVIDENCE, TELLING, Reading, in_hindi_clause
from vartalaap.text.romanised.reader import LONGEST_WORD, Reader
from vartalaap.text.words import Word

_SENTENCE_ENDS = frozenset(".!?।")
# In Hindi these belong to the word before them, whatever follows.
_LEANING_LEFT = frozenset(["to", "the", "do", "me", "hi"])


def rewrite(words: list[Word], reader: Reader) -> list[Word]:
    rewritten: list[Word] = []
    after_hindi = False
    for sentence in _sentences(words):
        spellings = [word.text.lower() for word in sentence]
        readings = _readings(sentence, spellings, reader)
        if after_hindi or max(readings).evidence >= TELLING:
            labels = in_hindi_clause(sentence, readings, after_hindi)
            hindi = [
                reading.devanagari if label else "" for reading, label in zip(readings, labels, strict=True)
            ]
            rewritten += _settle(sentence, spellings, hindi)
            after_hindi = any(labels)
        else:
            rewritten += sentence
    return rewritten


def _sentences(words: list[Word]) -> Iterator[list[Word]]:
    start = 0
    for end, word in enumerate(words, 1):
        if end == len(words) or (word.after and not _SENTENCE_ENDS.isdisjoint(word.after)):
            yield words[start:end]
            start = end


def _readings(words: list[Word], spellings: list[str], reader: Reader) -> list[Reading]:
    """Read each word alone, then correct for what the word before it shows."""
    readings = [_read(word, reader) for word in words]
    # Capitals mark names, except where every word has one.
    has_lower_case = any(word.text.islower() for word in words)
    for at, (previous, word) in enumerate(pairwise(words), 1):
        if word.joined or word.start == previous.start:
            readings[at - 1] = readings[at] = NO_EVIDENCE
        elif previous.after:
            continue
        elif (spellings[at - 1], spellings[at]) in ENGLISH_PAIRS:
            readings[at - 1] = readings[at] = LOAN
        elif readings[at - 1].name and spellings[at] in TITLES:
            readings[at - 1] = NO_EVIDENCE
        elif has_lower_case and word.text != spellings[at] and readings[at].devanagari:
            readings[at] = NO_EVIDENCE if readings[at].name else readings[at]._replace(evidence=0.0)
        elif word.text == "to" and _joins_names_or_numbers(words[at - 1 : at + 2], reader):
            readings[at] = LOAN
        elif word.text in _LEANING_LEFT and readings[at - 1].evidence >= TELLING:
            readings[at] = readings[at]._replace(evidence=1.0)
    return readings


def _joins_names_or_numbers(three: list[Word], reader: Reader) -> bool:
    """As in `Delhi to Mumbai` or `10 to 12`."""
    sides = [(word.text.istitle(), _read(word, reader)) for word in three[::2]]
    return len(sides) == 2 and (
        all(capital and reading.evidence <= 0 for capital, reading in sides)
        or all(reading is NO_EVIDENCE for _, reading in sides)
    )


def _read(word: Word, reader: Reader) -> Reading:
    # A word longer than its span, such as `five` for `5`, was not typed.
    if word.spelled or not len(word.text) <= word.end - word.start <= LONGEST_WORD:
        return NO_EVIDENCE
    return reader.read(word.text) if word.text.isascii() else DEVANAGARI


def _settle(words: list[Word], spellings: list[str], hindi: list[str]) -> Iterator[Word]:
    """Put in the Hindi words, letting the homographs among them look at their clause."""
    texts = [devanagari or spelling for devanagari, spelling in zip(hindi, spellings, strict=True)]
    for at, (word, devanagari) in enumerate(zip(words, hindi, strict=True)):
        if devanagari and (rule := RULES.get(spellings[at])):
            devanagari = rule(Context.around(at, words, texts))
            texts[at] = devanagari or spellings[at]
        yield replace(word, text=devanagari) if devanagari else word
