"""English words in misaki's spelling of sounds: from its lexicons, by their endings, or by espeak-ng."""

import re
from collections.abc import Iterator
from importlib import resources
from typing import Literal

import msgspec

from vartalaap.text.pronounce.espeak import Espeak
from vartalaap.text.pronounce.rewrite import pairs, rewriter

Dialect = Literal["us", "gb"]
# A word that is said in several ways has a reading for each part of speech, and a DEFAULT.
Entry = str | dict[str, str | None]
# The parts of speech to look for in such an entry, in order.
Roles = tuple[str, ...]

_ESPEAK_VOICES = {"us": "en-us", "gb": "en"}
_ESPEAK_SHARED = "a^ɪ=I a^ʊ=W e^ɪ=A e=A ɔ^ɪ=Y d^ʒ=ʤ t^ʃ=ʧ ə^l=ᵊl n\u0329=ᵊn r=ɹ x=k ç=k ɐ=ə ɬ=l ʲ= \u0303= ^="
_FROM_ESPEAK = {
    "us": rewriter(pairs(f"{_ESPEAK_SHARED} o^ʊ=O o=ɔ ɚ=əɹ ɚɹ=əɹ ɜː=ɜɹ ɜːɹ=ɜɹ ɹɹ=ɹ ː=")),
    "gb": rewriter(pairs(f"{_ESPEAK_SHARED} ə^ʊ=Q o=ɔ e^ə=ɛː i^ə=ɪə")),
}

_AMENDMENTS: dict[Dialect, dict[str, Entry]] = {
    "us": {"re": "ɹˌi", "resume": {"DEFAULT": "ɹəzˈum", "NOUN": "ɹˈɛzəmˌA"}, "Maria": "məɹˈiə"},
    "gb": {"re": "ɹˌiː", "resume": {"DEFAULT": "ɹɪzjˈuːm", "NOUN": "ɹˈɛzjʊmA"}, "Maria": "məɹˈiːə"},
}

_INFLECTED = re.compile(r"(.{2,}?)('s|'d|'ll|'ve|'re|(?<![s'])s|ed|ing)")
_CONTRACTIONS = {"'d": "d", "'ll": "əl", "'ve": "əv", "'re": "ə", "ing": "ɪŋ"}


class Lexicon:
    def __init__(self, dialect: Dialect) -> None:
        self._entries: dict[str, Entry] = {}
        for grade in ("silver", "gold"):
            file = resources.files("misaki") / "data" / f"{dialect}_{grade}.json"
            self._entries |= msgspec.json.decode(file.read_bytes())
        self._entries |= _AMENDMENTS[dialect]
        self._espeak = Espeak(_ESPEAK_VOICES[dialect])
        self._from_espeak = _FROM_ESPEAK[dialect]

    def varies(self, word: str) -> bool:
        """Whether the word, or its singular, is said in more than one way."""
        entry = self._entries.get(word) or self._entries.get(word.removesuffix("s"))
        return isinstance(entry, dict)

    def is_common(self, word: str) -> bool:
        """Whether the word is listed in small letters, as names are not."""
        return word.lower() in self._entries

    def find(self, word: str, roles: Roles = ()) -> str | None:
        """The word's sounds, if the lexicon has it or the word that it is a form of."""
        if sounds := self._listed(word, roles):
            return sounds
        if inflected := _INFLECTED.fullmatch(word.lower()):
            base, ending = inflected.groups()
            for stem in _stems(base, ending):
                if sounds := self._listed(stem, ("VERB",) if ending in ("ed", "ing") else roles):
                    return inflect(sounds, ending)
        return None

    def guess(self, word: str) -> str:
        return self._from_espeak(self._espeak.transcribe(word.lower()))

    def _listed(self, word: str, roles: Roles) -> str | None:
        # Capitals are shouting here, since acronyms come marked as spelled: `US` is `us` before it is `U S`.
        lower = word.lower()
        for form in (lower, word.capitalize(), word) if word.isupper() else (word, lower, word.capitalize()):
            if isinstance(entry := self._entries.get(form), str):
                return entry
            if entry:
                return next(filter(None, map(entry.get, (*roles, "DEFAULT"))))
        return None


def _stems(base: str, ending: str) -> Iterator[str]:
    """What a word may have been before its ending changed the spelling, likeliest first."""
    if ending in ("ed", "ing"):
        yield base + "e"
    if len(base) > 3 and (base + ending).endswith(("ies", "ied")):
        yield (base + ending)[:-3] + "y"
    if len(base) > 2:
        yield base
    if base.endswith(("se", "xe", "ze", "oe", "che", "she")) if ending == "s" else base[-1] == base[-2]:
        yield base[:-1]


def inflect(sounds: str, ending: str) -> str:
    """Add an ending, which is voiced or not like the sound before it."""
    last = sounds[-1:]
    if ending in ("s", "'s"):
        return sounds + ("ɪz" if last in "szʃʒʧʤcɟ" else "s" if last in "ptʈkfθ" else "z")
    if ending == "ed":
        return sounds + ("ᵻd" if last in "td" else "t" if last in "pkfθsʃʧ" else "d")
    return sounds + _CONTRACTIONS[ending]
