"""`make fit`: refits all that depends on the voice catalogue, and writes the results into the source tree."""

import asyncio
from contextlib import aclosing
from random import Random

import torch
from rich.progress import track

from vartalaap.console import console
from vartalaap.downloads import weights_file
from vartalaap.engine.backend import prepared_backend
from vartalaap.engine.client import Engine
from vartalaap.engine.triton import running_triton
from vartalaap.settings import Settings
from vartalaap.voices import loudness
from vartalaap.voices.catalogue import CATALOGUE, PUBLISHED, read_recipes
from vartalaap.voices.published import load_published
from vartalaap.voices.voice import Voice
from vartalaap_export.fit.bottlenecks import fit_bottlenecks
from vartalaap_export.fit.examples import example_for
from vartalaap_export.fit.levels import fit_levels
from vartalaap_export.fit.regression import fit_statistics
from vartalaap_export.foresight import Foresight
from vartalaap_export.prompts import Prompt, random_prompt, random_recipe
from vartalaap_export.thinning import save_bottlenecks
from vartalaap_export.weights import load_kokoro

# Blends outside the catalogue are there for the sake of operators' own voices.
RANDOM_BLENDS = 1500
PROMPTS_PER_VOICE = 20
# Short texts above all: their statistics vary the most.
BREVITY = 1.8
# The bottlenecks must hold for the longest chunks too.
THINNING_PROMPTS_PER_VOICE, THINNING_WORDS = 4, 70


def main() -> None:
    settings = Settings.from_environment()
    published = load_published(PUBLISHED, settings)
    voices = [
        Voice(name, recipe, recipe.style_table(published)) for name, recipe in read_recipes(CATALOGUE).items()
    ]
    blends = [random_recipe(Random(f"blend {number}"), PUBLISHED) for number in range(RANDOM_BLENDS)]
    prompts = [random_prompt(str(number), blend, published, BREVITY) for number, blend in enumerate(blends)]
    for number in range(PROMPTS_PER_VOICE):
        prompts += [random_prompt(str(number), voice.recipe, published, BREVITY) for voice in voices]
    _fit_foresight(prompts, settings)
    recipes = [voice.recipe for voice in voices] * THINNING_PROMPTS_PER_VOICE + blends[: len(voices)]
    _fit_bottlenecks(
        [
            random_prompt(str(number), each, published, 1, THINNING_WORDS)
            for number, each in enumerate(recipes)
        ],
        settings,
    )
    with running_triton(settings, prepared_backend(settings)) as triton:
        triton.wait_until_ready()
        asyncio.run(_fit_loudness(voices, triton.address))


def _fit_foresight(prompts: list[Prompt], settings: Settings) -> None:
    torch.manual_seed(0)
    model = load_kokoro(weights_file(settings))
    examples = [
        example_for(prompt, model, settings.cache / "fit-examples")
        for prompt in track(prompts, "Speaking whole sentences", console=console)
    ]
    foresight = Foresight()
    console.print(f"Statistics: off by {fit_statistics(foresight.statistics, model.generator, examples):.2%}")
    console.print(f"Levels: off by {fit_levels(foresight.levels, examples):.2f} dB")
    foresight.save()


def _fit_bottlenecks(prompts: list[Prompt], settings: Settings) -> None:
    torch.manual_seed(0)
    model = load_kokoro(weights_file(settings))
    save_bottlenecks(fit_bottlenecks(model, track(prompts, "Thinning the acoustic model", console=console)))


async def _fit_loudness(voices: list[Voice], address: str) -> None:
    async with aclosing(Engine(address)) as engine:
        loudness.write(loudness.PACKAGED, await loudness.measure(loudness.manners_of(voices), engine))


if __name__ == "__main__":
    main()
