"""Picks the best set of candidates in which no two sound alike."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from perf.judges.clip import RATE
from perf.judges.prosody import measure_prosody
from perf.voice_search.audition import Take
from perf.voice_search.briefs import Brief
from vartalaap.voices.catalogue import Recipe

# Sharing more, two voices would differ mainly in pitch and pace.
MOST_SHARED_TIMBRE = 0.65
PITCH_HZ = {"female": (160, 260), "male": (80, 150)}
# In MOS. No judge hears accent, so the native voices' timbre gets the benefit of the doubt.
NATIVE_TIMBRE_BONUS = 0.1
# In MOS: five points of character error weigh as much as 0.1.
ERROR_PENALTY = 2.0


@dataclass(eq=False)
class Candidate:
    recipe: Recipe
    takes: list[Take] = field(default_factory=list)
    error_rate: float = 0.0

    @property
    def mos(self) -> float:
        return float(np.mean([take.mos for take in self.takes]))

    @property
    def pitch_hz(self) -> float:
        return measure_prosody([take.clip for take in self.takes]).median_hz

    @property
    def seconds(self) -> float:
        return sum(len(take.clip) for take in self.takes) / RATE

    def fits_gender(self) -> bool:
        lowest, highest = PITCH_HZ[self.recipe.gender]
        return lowest <= self.pitch_hz <= highest

    def merit(self, brief: Brief) -> float:
        native = max(self.recipe.timbre.get(voice, 0) for voice in brief.natives)
        return self.mos + NATIVE_TIMBRE_BONUS * native - ERROR_PENALTY * self.error_rate


def best_cast(pool: list[Candidate], brief: Brief) -> list[Candidate]:
    """As many of the brief's places as can be filled, with the highest total merit; best first."""
    pool = sorted(pool, key=lambda candidate: -candidate.merit(brief))
    places = [
        LinearConstraint([candidate.recipe.gender == gender for candidate in pool], ub=len(names))
        for gender, names in brief.names.items()
    ]
    clashes = [
        LinearConstraint([candidate in pair for candidate in pool], ub=1)
        for pair in combinations(pool, 2)
        if _alike(*pair, brief)
    ]
    costs = [-candidate.merit(brief) for candidate in pool]
    chosen = milp(costs, integrality=1, bounds=Bounds(0, 1), constraints=places + clashes).x
    return [candidate for candidate, taken in zip(pool, chosen, strict=True) if taken > 0.5]


def shortlist(pool: list[Candidate], brief: Brief, casts: int) -> list[Candidate]:
    """The best cast and its understudies, which stay as varied as a cast must be."""
    kept: list[Candidate] = []
    for _ in range(casts):
        if rest := [candidate for candidate in pool if candidate not in kept]:
            kept += best_cast(rest, brief)
    return kept


def share_timbre(first: Recipe, second: Recipe) -> bool:
    shared = sum(min(weight, second.timbre.get(voice, 0)) for voice, weight in first.timbre.items())
    return shared > MOST_SHARED_TIMBRE


def _alike(first: Candidate, second: Candidate, brief: Brief) -> bool:
    cosines = [a.embedding @ b.embedding for a, b in zip(first.takes, second.takes, strict=True)]
    return float(np.mean(cosines)) > brief.most_similar or share_timbre(first.recipe, second.recipe)
