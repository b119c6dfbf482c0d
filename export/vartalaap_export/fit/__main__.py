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
from vartalaap_export.distil.recordings import REEL_SENTENCES, Library, record_into
from vartalaap_export.fit.bottlenecks import fit_bottlenecks
from vartalaap_export.fit.levels import fit_levels
from vartalaap_export.levels import FITTED, LevelProbe
from vartalaap_export.prompts import Prompt, random_prompt, random_recipe
from vartalaap_export.thinning import save_bottlenecks
from vartalaap_export.weights import load_kokoro

REELS = 2
# The bottlenecks must hold for the longest chunks too.
THINNING_PROMPTS_PER_VOICE, THINNING_WORDS = 4, 70


def main() -> None:
    settings = Settings.from_environment()
    published = load_published(PUBLISHED, settings)
    voices = [
        Voice(name, recipe, recipe.style_table(published)) for name, recipe in read_recipes(CATALOGUE).items()
    ]
    _fit_levels(settings)
    # Blends outside the catalogue are there for the sake of operators' own voices.
    blends = [random_recipe(Random(f"blend {number}"), PUBLISHED) for number in range(len(voices))]
    recipes = [voice.recipe for voice in voices] * THINNING_PROMPTS_PER_VOICE + blends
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


def _fit_levels(settings: Settings) -> None:
    torch.manual_seed(0)
    library, probe = Library(settings.cache / "distil" / "seen", torch.device("cpu")), LevelProbe()
    record_into(library.missing(REELS * REEL_SENTENCES), load_kokoro(weights_file(settings)))
    console.print(f"Levels: off by {fit_levels(probe, library.reels()[:REELS]):.2f} dB")
    torch.save(probe.state_dict(), FITTED)


def _fit_bottlenecks(prompts: list[Prompt], settings: Settings) -> None:
    torch.manual_seed(0)
    model = load_kokoro(weights_file(settings))
    save_bottlenecks(fit_bottlenecks(model, track(prompts, "Thinning the acoustic model", console=console)))


async def _fit_loudness(voices: list[Voice], address: str) -> None:
    async with aclosing(Engine(address)) as engine:
        loudness.write(loudness.PACKAGED, await loudness.measure(loudness.manners_of(voices), engine))


if __name__ == "__main__":
    main()
