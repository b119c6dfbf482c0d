"""The recipes to try: each native voice as published, and random blends around them."""

import random
from collections import Counter
from collections.abc import Iterator

from perf.voice_search.briefs import Brief
from vartalaap.voices.catalogue import Blend, Gender, Recipe

# Weights are whole twentieths, so that a recipe is easy to read.
PARTS = 20


def propose(brief: Brief) -> Iterator[Recipe]:
    chance = random.Random(brief.language)
    for gender in brief.names:
        for voice in _of_gender(brief.natives, gender):
            yield Recipe(brief.language, gender, "", {voice: 1.0}, {voice: 1.0})
        for _ in range(brief.blends_to_try // 2):
            yield _blend(brief, gender, chance)


def _blend(brief: Brief, gender: Gender, chance: random.Random) -> Recipe:
    natives = _of_gender(brief.natives, gender)
    native = chance.choice(natives)
    donors = [voice for voice in _of_gender(brief.donors, gender) if voice != native]
    first, second = chance.sample(donors, 2)
    lent = round(PARTS * chance.uniform(*brief.lent))
    from_second = chance.choice([0, lent // 3])
    timbre = _weights((native, PARTS - lent), (first, lent - from_second), (second, from_second))
    # A little of the donor's prosody moves the pitch towards the one that its timbre is used to.
    from_donor, from_other = chance.choice([0, 3, 5]), chance.choice([0, 5, 10])
    prosody = _weights(
        (native, PARTS - from_donor - from_other), (chance.choice(natives), from_other), (first, from_donor)
    )
    return Recipe(brief.language, gender, "", timbre, prosody)


def _weights(*shares: tuple[str, int]) -> Blend:
    parts = Counter(voice for voice, share in shares for _ in range(share))
    return {voice: count / PARTS for voice, count in parts.most_common()}


def _of_gender(voices: tuple[str, ...], gender: Gender) -> list[str]:
    return [voice for voice in voices if voice[1] == gender[0]]
