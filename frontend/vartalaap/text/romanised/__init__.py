"""Hindi, and Indian names, typed in Latin letters."""

import re
import threading
import unicodedata
from functools import cache

from vartalaap.text.romanised.reader import LONGEST_WORD, Reader
from vartalaap.text.romanised.rules import as_name
from vartalaap.text.romanised.sentences import rewrite
from vartalaap.text.words import Word

__all__ = ["continue_in_devanagari", "looks_indian", "spell_in_devanagari", "to_devanagari", "warm_up"]

_build_reader = cache(Reader)
_BUILDING = threading.Lock()
_LETTERS = re.compile(f"[a-z]{{1,{LONGEST_WORD}}}")


def warm_up() -> None:
    """Build the index now, so that no request waits for it."""
    _reader()


def to_devanagari(words: list[Word]) -> list[Word]:
    """The same words, with those that are romanised Hindi in Devanagari."""
    return continue_in_devanagari(words, after_hindi=False)[0]


def continue_in_devanagari(words: list[Word], after_hindi: bool) -> tuple[list[Word], bool]:
    """The same for later sentences. Hindi in one makes it likelier in the next, so that is passed along."""
    return rewrite(words, _reader(), after_hindi)


def spell_in_devanagari(word: str) -> str:
    """The likeliest Devanagari for an Indian word or name in Latin letters."""
    spelling = _plain(word)
    devanagari = "".join(map(_reader().spell, _LETTERS.findall(spelling)))
    return as_name(spelling, devanagari) if word.istitle() else devanagari


def looks_indian(word: str) -> bool:
    """Whether a Latin word, out of context, is more likely Indian than English or anything else."""
    spelling = _plain(word)
    return bool(_LETTERS.fullmatch(spelling)) and _reader().looks_indian(spelling)


def _reader() -> Reader:
    with _BUILDING:
        return _build_reader()


def _plain(word: str) -> str:
    """Lower case without accents, so that `Rāma` is `rama`."""
    return unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode().lower()
