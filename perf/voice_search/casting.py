"""Names and describes the chosen voices, and writes them as the catalogue."""

from collections.abc import Iterator
from itertools import zip_longest
from statistics import median

import msgspec
import tomlkit

from perf.voice_search.briefs import Brief
from perf.voice_search.selection import Candidate
from vartalaap.voices.catalogue import Gender, Recipe
from vartalaap.voices.expressions import EXPRESSIONS

EXPRESSIVE = ("saanvi", "sahil")
# The first name of each gender goes to a voice that clears the report's 4.4 with room to spare.
LEADING_MOS = 4.45
HEADER = "Chosen by `python -m perf.voice_search`. docs/voices.md explains the fields."


def name_cast(cast: list[Candidate], brief: Brief) -> Iterator[tuple[str, Candidate]]:
    """Women and men in turn, the best of each first."""
    by_gender = [zip(names, _billing(cast, gender), strict=True) for gender, names in brief.names.items()]
    return (named for pair in zip_longest(*by_gender) for named in pair if named)


def finished_recipe(name: str, candidate: Candidate, cast: list[Candidate]) -> Recipe:
    peers = [other for other in cast if other.recipe.gender == candidate.recipe.gender]
    pitch = _compare(candidate.pitch_hz, [peer.pitch_hz for peer in peers], "Low", "Mid", "High")
    pace = _compare(candidate.seconds, [peer.seconds for peer in peers], "brisk", "even-paced", "unhurried")
    return msgspec.structs.replace(
        candidate.recipe,
        description=f"{pitch}-pitched and {pace}. {_origin(candidate.recipe)}.",
        styles=tuple(EXPRESSIONS) if name in EXPRESSIVE else (),
    )


def as_toml(recipes: dict[str, Recipe]) -> str:
    document = tomlkit.document().add(tomlkit.comment(HEADER))
    for name, recipe in recipes.items():
        fields = msgspec.to_builtins(recipe)
        for blend in ("timbre", "prosody"):
            fields[blend] = tomlkit.inline_table()
            fields[blend].update(getattr(recipe, blend))
        document[name] = fields
    return document.as_string()


def _billing(cast: list[Candidate], gender: Gender) -> list[Candidate]:
    peers = [candidate for candidate in cast if candidate.recipe.gender == gender]
    lead = next((candidate for candidate in peers if candidate.mos >= LEADING_MOS), peers[0])
    return sorted(peers, key=lambda candidate: candidate is not lead)


def _compare(value: float, peers: list[float], less: str, usual: str, more: str) -> str:
    ratio = value / median(peers)
    return less if ratio < 0.95 else more if ratio > 1.05 else usual


def _origin(recipe: Recipe) -> str:
    *others, last = recipe.timbre | recipe.prosody
    return f"A blend of Kokoro's {', '.join(others)} and {last}" if others else f"Kokoro's {last}"
