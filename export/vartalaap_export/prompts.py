"""Random things to say, in random voices. No evaluation sentence is ever fitted to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from random import Random
from string import ascii_uppercase

import numpy as np
import regex
from numpy.typing import NDArray
from torch import Tensor
from wordfreq import top_n_list

from vartalaap.text.script import prepare
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap.text.words import Language
from vartalaap.voices.catalogue import Recipe, StyleTable
from vartalaap.voices.expressions import EXPRESSIONS, NEUTRAL, Expression
from vartalaap.voices.voice import Voice
from vartalaap_export.reference import features_for
from vartalaap_export.weights import Kokoro

MOST_WORDS = 22


@dataclass(frozen=True)
class Prompt:
    seed: str
    ids: list[int]
    style: NDArray[np.float32]
    speed: float
    expression: Expression

    @classmethod
    def of(cls, text: str, voice: Voice, expression: Expression = NEUTRAL, speed: float = 1) -> "Prompt":
        ids = _longest_chunk(text, voice.recipe.language)
        return cls(text, ids, voice.table[len(ids) - 1], speed, expression)

    def features(self, model: Kokoro) -> Tensor:
        semitones, pitch_range = self.expression.semitones, self.expression.pitch_range
        return features_for(model, self.ids, self.style, self.speed, semitones, pitch_range)[1][0]


def random_prompt(
    seed: str,
    recipe: Recipe,
    published: Mapping[str, StyleTable],
    brevity: float,
    most_words: int = MOST_WORDS,
) -> Prompt:
    """At a `brevity` of 1, half the texts have under the square root of `most_words`. Above it, more do."""
    random = Random(seed := f"{seed} {recipe.language} {recipe.timbre} {recipe.prosody}")
    count = int((most_words + 1) ** (random.random() ** brevity))
    ids = _longest_chunk(_random_text(random, recipe.language, count), recipe.language)
    expression = random.choice(list(EXPRESSIONS.values())) if random.random() < 0.15 else NEUTRAL
    speed = 2 ** random.triangular(-1, 1) if random.random() < 0.25 else 1.0
    return Prompt(
        seed, ids, recipe.style_table(published)[len(ids) - 1].copy(), speed * expression.pace, expression
    )


def random_recipe(random: Random, published: Sequence[str]) -> Recipe:
    """A blend such as an operator might add."""
    languages: list[Language] = ["hi-IN", "hi-IN", "en-IN", "en-US", "en-US"]
    language = random.choice(languages)
    gender = random.choice("fm")
    alike = [name for name in published if name[1] == gender]
    native = [name for name in alike if name[0] == ("a" if language == "en-US" else "h")]
    prosody = {name: random.uniform(0.05, 1) for name in random.sample(native, random.choice([1, 1, 2]))}
    lenders = {name: random.uniform(0.05, 2) for name in random.sample(alike, random.choice([0, 1, 1, 2]))}
    return Recipe(language, "female" if gender == "f" else "male", "", prosody | lenders, prosody)


def _longest_chunk(text: str, language: Language) -> list[int]:
    return phoneme_ids(max((chunk.phonemes for chunk in prepare(text, language).chunks), key=len))


def _random_text(random: Random, language: Language, count: int) -> str:
    words = [_random_word(random, language) + ("," if random.random() < 0.07 else "") for _ in range(count)]
    return " ".join(words).rstrip(",") + random.choice([".", ".", ".", ".", "?", "?", "!", ",", ""])


def _random_word(random: Random, language: Language) -> str:
    if random.random() < 0.03:
        # A count, an amount, a code, a time, or letters to spell out.
        number = random.randrange(10 ** random.randint(1, 4))
        time = f"{random.randint(1, 12)}:{random.randrange(60):02} pm"
        letters = "".join(random.choices(ascii_uppercase, k=3))
        return random.choice([f"{number}", f"{number}", f"₹{number}", f"OTP {number:04}", time, letters])
    words, weights = _common_words("hi" if language == "hi-IN" and random.random() < 0.85 else "en")
    return random.choices(words, cum_weights=weights)[0]


@cache
def _common_words(language: str) -> tuple[list[str], list[float]]:
    letters = regex.compile(
        r"(?=\p{L})[\p{Devanagari}--\d]+" if language == "hi" else "[a-z]{2,}|a", regex.V1
    )
    words = [word for word in top_n_list(language, 8000) if letters.fullmatch(word)]
    return words, list(accumulate(1 / (rank + 20) for rank in range(len(words))))
