"""A caller's own pronunciations: what an entry may hold, and where the entries stand in a text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from vartalaap.errors import ApiError
from vartalaap.text.normalise.characters import clean_characters
from vartalaap.text.normalise.patterns import DEVANAGARI, LATIN, LETTER, WORD
from vartalaap.text.vocabulary import SYMBOLS

MAX_ENTRIES = 1000
MAX_WORD_CHARACTERS = 64
MAX_READING_CHARACTERS = 100

_ALPHANUMERIC = rf"[{LATIN}{DEVANAGARI}\d]"
_RUN = re.compile(f"{_ALPHANUMERIC}+")
# An entry is never part of a longer word, number or address.
_ENDING = re.compile(rf"(?P<possessive>'s)?(?![.@_']?{_ALPHANUMERIC}|(?<=\d)[,:]\d)")
_RESPELLING = re.compile(rf"(?:{WORD})(?:,? (?:{WORD}))*")
_SOUNDS = SYMBOLS - set(';:,.!?—…"()“”')
# What a keyboard offers for three of the symbols, and the marks of IPA that the model does without.
_AS_TYPED = str.maketrans("g:'’", "ɡːˈˈ", "/[].\u0361\u035c")


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """A word or phrase, and either a respelling or its phonemes."""

    word: str
    say: str = ""
    phonemes: str = ""

    @property
    def key(self) -> str:
        """An entry in capitals stands for capitals alone, so `US` leaves `us` be. Others ignore case."""
        return self.word if self.word.isupper() else self.word.lower()


def checked(entry: Entry) -> Entry:
    """The entry as it is stored and used, or an ApiError that says what is wrong with it."""
    word = _cleaned("word", entry.word, MAX_WORD_CHARACTERS)
    if not (_RUN.match(word) and re.search(LETTER, word)):
        raise ApiError(400, "word: must start with a letter or a digit, and have a letter in it")
    if bool(entry.say.strip()) == bool(entry.phonemes.strip()):
        raise ApiError(400, "give either say or phonemes")
    if entry.phonemes.strip():
        return Entry(word, phonemes=_phonemes(entry.phonemes))
    say = _cleaned("say", entry.say.replace(".", " "), MAX_READING_CHARACTERS)
    if not _RESPELLING.fullmatch(say):
        raise ApiError(400, "say: must be words in Latin or Devanagari letters, with numbers written out")
    return Entry(word, say)


def _cleaned(field: str, value: str, longest: int) -> str:
    _limit(field, value.strip(), longest)
    try:
        cleaned = " ".join(clean_characters(value.strip()).text.split())
    except ApiError as error:
        raise ApiError(400, field + error.message.removeprefix("text")) from None
    return _limit(field, cleaned, longest)


def _phonemes(typed: str) -> str:
    symbols = _limit("phonemes", typed.strip(), MAX_READING_CHARACTERS).translate(_AS_TYPED)
    parts = (symbol if symbol in _SOUNDS else unicodedata.normalize("NFD", symbol) for symbol in symbols)
    phonemes = " ".join("".join(parts).split())
    if unknown := next((symbol for symbol in phonemes if symbol not in _SOUNDS), None):
        raise ApiError(400, f"phonemes: the model has no symbol {unknown!r} (U+{ord(unknown):04X})")
    if not any(unicodedata.category(symbol) in ("Ll", "Lu", "Lo") for symbol in phonemes):
        raise ApiError(400, "phonemes: has no sound in it")
    return _limit("phonemes", phonemes, MAX_READING_CHARACTERS)


def _limit(field: str, value: str, longest: int) -> str:
    if len(value) > longest:
        raise ApiError(400, f"{field}: longer than {longest} characters")
    return value


class Mention(NamedTuple):
    entry: Entry
    start: int
    end: int
    # It is followed by 's, which `end` takes in.
    possessive: bool


class Dictionary:
    """Made from checked entries. It never changes, so requests and threads can share one."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._entries = {entry.key: entry for entry in entries}
        if len(self._entries) > MAX_ENTRIES:
            raise ApiError(413, f"a dictionary holds at most {MAX_ENTRIES} entries")
        lengths = defaultdict(set)
        for entry in self._entries.values():
            lengths[_RUN.findall(entry.word)[0].lower()].add(len(entry.word))
        self._lengths = {first: sorted(sizes, reverse=True) for first, sizes in lengths.items()}
        self._openings = tuple(
            {key[: space.start()].lower() for key in self._entries for space in re.finditer(" ", key)}
        )

    def mentions(self, text: str, start: int) -> Iterator[Mention]:
        """The longest entry that starts at each word of cleaned text."""
        for run in _RUN.finditer(text, start) if self._entries else ():
            for length in self._lengths.get(run[0].lower(), ()):
                written = text[run.start() : run.start() + length]
                entry = self._entries.get(written) or self._entries.get(written.lower())
                if entry and (ending := _ENDING.match(text, run.start() + len(written))):
                    yield Mention(entry, run.start(), ending.end(), bool(ending["possessive"]))
                    break

    def may_go_on(self, text: str) -> bool:
        """Whether the text ends in the first words of a phrase, as `Yahoo!` is of `Yahoo! Mail`."""
        if not self._openings:
            return False
        ending = clean_characters(text, max(len(text) - 2 * MAX_WORD_CHARACTERS, 0)).text
        return " ".join(ending.lower().split()).endswith(self._openings)


NO_DICTIONARY = Dictionary()
