"""Just enough English and Hindi grammar to find what a number belongs to.

The words before a number are listed nearest first.
"""

import re
from itertools import pairwise, takewhile

from vartalaap.text.normalise.place import STOP, Place
from vartalaap.text.normalise.recognisers import cues

_PLURAL_ENDINGS = ("s", "ों", "ें", "याँ", "यां")
_LOWER_CASE_WORD = re.compile(r" [a-z]")


def label_of(before: list[str]) -> tuple[list[str], str, str]:
    """For "flat number is 42": the links ["is"], the label "number", and its owner "flat"."""
    for at, word in enumerate(before):
        if word not in cues.FILLERS and word != STOP:
            return before[:at], word, "".join(before[at + 1 : at + 2])
    return before, "", ""


def subject_of(clause: list[str]) -> str:
    """Walks back over "for your payment" and "of 500" to the noun that they describe."""
    words = [*takewhile(lambda word: word not in cues.CLAUSE_BREAKS, clause), ""]
    for later, word, earlier in zip(words, words[1:], words[2:], strict=False):
        if word in cues.CODES and later in cues.DESCRIBING and earlier not in cues.PREPOSITIONS:
            return word
    subject = words[0]
    for word, earlier in pairwise(words):
        if word in cues.PREPOSITIONS:
            subject = earlier
        elif word in cues.DETERMINERS and earlier not in cues.PREPOSITIONS:
            break
    return subject


def is_named(place: Place, labels: frozenset[str]) -> bool:
    """Whether one of the labels stands right before it, as in "OTP is", but not "without OTP"."""
    links, label, owner = label_of(place.sentence_before(40))
    return label in labels and cues.COPULAS.issuperset(links) and owner not in cues.PREPOSITIONS


def is_labelled_code(place: Place) -> bool:
    """Whether the sentence calls whatever stands here a code or a phone number."""
    before = place.sentence_before()
    _, label, _ = label_of(before)
    if label in cues.NUMBERED or label in cues.CALLING:
        return True
    is_named = code_named_in(before) is not None and label not in cues.AMOUNTS
    return is_named or code_named_in_sequel(place.after())


def is_tail(before: list[str]) -> bool:
    """As in "ending in 4821", "अंत में 4821" and "आखिरी चार अंक 4821"."""
    links, label, owner = label_of(before)
    if label in cues.AFTER_YEARS:
        return owner in cues.ENDING or owner in cues.LAST
    if label in cues.ENDING:
        return owner not in cues.PERIODS and (label == "ending" or links[:1] in (["in"], ["with"]))
    return label in cues.DIGITS and not cues.LAST.isdisjoint(before)


def code_named_in(sentence: list[str]) -> int | None:
    """How far back the nearest word for a code is. "Number of" announces a count, and "number 4" is taken."""
    for at, word in enumerate(sentence):
        next_word = sentence[at - 1] if at else ""
        if word in cues.CODES or (word in cues.NUMBER_NOUN and next_word != "of" and not next_word.isdigit()):
            return at
    return None


def code_named_in_sequel(after: list[str]) -> bool:
    """As in "4829 is your OTP", "4602 पर खत्म होने वाला" and "1930 पर call करें"."""
    first, second, *_ = [*after, "", ""]
    if first in cues.HINDI_AT:
        return second in cues.ENDING or not cues.CALLING.isdisjoint(after[1:4])
    if first in ("से", "se"):
        return second in cues.ENDING
    if first in cues.CODES or first in ("dial", "डायल"):
        return not is_plural([second]) and not first.endswith("s")
    for word in after[1:7] if first in cues.OWNERS else ():
        if word in cues.CODES or word in cues.NUMBER_NOUN:
            return True
        if word in cues.CLAUSE_BREAKS:
            break
    return False


def counts_something(place: Place) -> bool:
    """Whether a plural or a measure follows. In "4500 reward points" it comes second."""
    if not place.next_word:
        return False
    after = place.after()
    is_described = _LOWER_CASE_WORD.match(place.text, place.end) and after[0] not in cues.GRAMMAR_WORDS
    return after[0] in cues.COUNTED or is_plural(after[: 2 if is_described else 1])


def is_plural(words: list[str]) -> bool:
    return any(word.endswith(_PLURAL_ENDINGS) and word not in cues.NOT_PLURAL for word in words)


def is_paid_out(sentence: list[str], after: list[str]) -> bool:
    """As in "2499 was debited", "2499 का payment" and "खाते में 2499"."""
    clause = takewhile(lambda word: word not in cues.CLAUSE_BREAKS, after[:3])
    return (
        not cues.PAID.isdisjoint(clause)
        or starts_with(after, cues.HINDI_OF, cues.AMOUNTS)
        or starts_with(sentence, cues.HINDI_IN, cues.WALLETS)
    )


def starts_with(words: list[str], first: frozenset[str], second: frozenset[str]) -> bool:
    return len(words) > 1 and words[0] in first and words[1] in second
