"""Read the words of a sentence, each alone and then in the light of its neighbours."""

from itertools import pairwise, product

from vartalaap.text.romanised.exceptions import TITLES, word_set
from vartalaap.text.romanised.language import DEVANAGARI, LOAN, NO_EVIDENCE, Reading
from vartalaap.text.romanised.reader import LONGEST_WORD, Reader
from vartalaap.text.words import Word

# Neighbours that are English together, whatever each may be alone: first words, then second words.
_ENGLISH_PAIRS = frozenset(
    pair
    for firsts, seconds in [
        ("log logged sign signed check checked walk opt plug built dine", "in"),
        ("log", "out off file"),
        ("call activity", "log"),
        ("do", "not you"),
        ("how want need able have welcome thanks", "to"),
        ("at on", "par"),
        ("door", "step delivery lock bell"),
        ("next front back", "door"),
        ("search status progress snack", "bar"),
        ("so", "sorry much far that"),
        ("no", "use"),
        ("are", "you not"),
        ("you we they", "are"),
        ("is", "not it this that there"),
        ("it this that there what", "is"),
        ("contact call about with", "us"),
        ("bad", "credit debt luck weather"),
        ("vitamin", "a k"),
        ("age", "limit proof group"),
    ]
    for pair in product(firsts.split(), seconds.split())
)
# In Hindi these belong to the word before them, whatever follows.
_LEANING_LEFT = word_set("to the do me hi")
_POSTPOSITIONS = word_set("mein me par pe ka ki ke ko se")
_LIKELY = 1.0


def read_sentence(words: list[Word], spellings: list[str], reader: Reader) -> list[Reading]:
    """`spellings` are the words in lower case."""
    readings = [_read(word, reader) for word in words]
    # Capitals mark names, except where every word has one.
    has_lower_case = any(
        word.text.islower() and not word.joined and reading is not NO_EVIDENCE
        for word, reading in zip(words, readings, strict=True)
    )
    for at, (previous, word) in enumerate(pairwise(words), 1):
        reading = readings[at]
        if word.joined or word.start == previous.start:
            readings[at - 1] = readings[at] = NO_EVIDENCE
        elif previous.after:
            continue
        elif (spellings[at - 1], spellings[at]) in _ENGLISH_PAIRS:
            readings[at - 1] = readings[at] = LOAN
        elif readings[at - 1].name and spellings[at] in TITLES:
            readings[at - 1] = NO_EVIDENCE
        elif has_lower_case and word.text.istitle() and reading.devanagari:
            readings[at] = NO_EVIDENCE if reading.name else reading._replace(evidence=0.0)
        elif word.text == "to" and _are_names_or_numbers(words[at - 1 : at + 2 : 2], reader):
            readings[at] = LOAN
        elif (word.text in _LEANING_LEFT and readings[at - 1].evidence > _LIKELY) or (
            word.text in ("is", "us") and not _POSTPOSITIONS.isdisjoint(spellings[at + 2 : at + 3])
        ):
            readings[at] = reading._replace(evidence=_LIKELY)
    # A little Devanagari among romanised words shows nothing of the writer's habits.
    if 0 < readings.count(DEVANAGARI) <= sum(reading.evidence > _LIKELY for reading in readings):
        return [NO_EVIDENCE if reading is DEVANAGARI else reading for reading in readings]
    return readings


def _read(word: Word, reader: Reader) -> Reading:
    # A word longer than its span, such as `five` for `5`, was not typed; दस is as long as `10`.
    is_typed = word.text != "दस" and len(word.text) <= min(word.end - word.start, LONGEST_WORD)
    if word.spelled or word.defined or not is_typed:
        return NO_EVIDENCE
    if word.text.isascii():
        return reader.read(word.text)
    return DEVANAGARI if "ऀ" <= word.text[0] <= "ॿ" else LOAN


def _are_names_or_numbers(sides: list[Word], reader: Reader) -> bool:
    """As on both sides of `to` in `Delhi to Mumbai` or `10 to 12`."""
    readings = [_read(word, reader) for word in sides]
    names = all(word.text.istitle() for word in sides) and max(readings).evidence < _LIKELY
    return len(sides) == 2 and (names or all(reading is NO_EVIDENCE for reading in readings))
