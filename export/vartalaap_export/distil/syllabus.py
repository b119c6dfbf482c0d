"""What the teacher is asked to say, and in which voices."""

from functools import cache
from random import Random

from vartalaap.settings import Settings
from vartalaap.voices.catalogue import CATALOGUE, PUBLISHED, Recipe, StyleTable, read_recipes
from vartalaap.voices.published import load_published
from vartalaap_export.prompts import Prompt, random_prompt, random_recipe

# The most words in a prompt: mostly a bot's sentences, but also the longest chunks.
MOST_WORDS = (*[20] * 13, 40, 40, 100)
# Long texts above all: the teacher spends nearly a second of each on silence.
BREVITY = 0.45
# Blends outside the catalogue are there for the sake of operators' own voices.
BLEND_SHARE = 0.2
# High voices are the harder to learn, and creaky ones the hardest. Those in the API's examples are most used.
TURNS_BY_GENDER = {"female": 2, "male": 1}
EXTRA_TURNS = {"kiara": 8, "emily": 5, "shreya": 2, "meera": 2, "neha": 2}
EXTRA_TURNS |= {"saanvi": 3, "ananya": 3, "sahil": 2}


def prompt_for(seed: str) -> Prompt:
    random, (catalogue, published) = Random(seed), _voices()
    blended = random.random() < BLEND_SHARE
    recipe = random_recipe(random, list(published)) if blended else random.choice(catalogue)
    return random_prompt(seed, recipe, published, BREVITY, random.choice(MOST_WORDS))


@cache
def _voices() -> tuple[list[Recipe], dict[str, StyleTable]]:
    catalogue = [
        recipe
        for name, recipe in read_recipes(CATALOGUE).items()
        for _ in range(TURNS_BY_GENDER[recipe.gender] + EXTRA_TURNS.get(name, 0))
    ]
    return catalogue, load_published(PUBLISHED, Settings.from_environment())
