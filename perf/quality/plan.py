"""How much of everything a run covers, and the figures that it gives."""

import math
from dataclasses import dataclass

from perf.quality.service import Voice

LEADING = ("saanvi", "sahil", "kiara", "ananya")


@dataclass(frozen=True)
class Plan:
    quick: bool
    on_offer: list[Voice]
    # Empty for all of them.
    only_languages: list[str]

    @property
    def voices(self) -> list[Voice]:
        chosen = [voice for voice in self.on_offer if voice.id in LEADING or not self.quick]
        return [voice for voice in chosen if voice.language in self.only_languages or not self.only_languages]

    @property
    def languages(self) -> dict[str, list[Voice]]:
        languages = dict.fromkeys(voice.language for voice in self.voices)
        return {name: [voice for voice in self.voices if voice.language == name] for name in languages}

    @property
    def sentences_each(self) -> int:
        return 2 if self.quick else 3

    @property
    def sentences_in_depth(self) -> int:
        """For figures that rest on one voice."""
        return 2 if self.quick else 6

    def named(self, *ids: str) -> list[Voice]:
        return [voice for voice in self.voices if voice.id in ids]


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    least: float = -math.inf
    most: float = math.inf

    @property
    def met(self) -> bool:
        return self.least <= self.value <= self.most

    @property
    def target(self) -> str:
        bounds = [("≥", self.least), ("≤", self.most)]
        return " and ".join(f"{sign} {bound:.3g}" for sign, bound in bounds if math.isfinite(bound))

    def __str__(self) -> str:
        return f"{'met' if self.met else 'MISSED':<7}{self.name}: {self.value:.3g} ({self.target})"
