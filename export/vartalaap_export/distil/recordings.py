"""The teacher's speech and the features that it came from, kept on disk a sentence to a file."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from vartalaap.files import replacing
from vartalaap.voices.catalogue import CATALOGUE, StyleTable, read_recipes
from vartalaap_engine.contract import STEP_SAMPLES, TIMBRE_WIDTH
from vartalaap_engine.timing import speech_steps
from vartalaap_export.kokoro.generator import HIDDEN
from vartalaap_export.prompts import Prompt, random_prompt, random_recipe
from vartalaap_export.weights import Kokoro

# Long texts above all: the teacher spends nearly a second of each on silence.
BREVITY = 0.35
# Blends outside the catalogue are there for the sake of operators' own voices.
BLEND_SHARE = 0.2
# High voices are the harder to learn, and the voices in the API's examples are the most used.
TURNS_BY_GENDER = {"female": 2, "male": 1}
EXTRA_TURNS = {"saanvi": 2, "sahil": 2, "kiara": 6, "ananya": 2}


class Recording(NamedTuple):
    """Time comes first in every tensor that has it."""

    hidden: Tensor
    # These need more precision than the rest is stored in.
    pitch_and_phase: Tensor
    timbre: Tensor
    # A row of samples for each step.
    audio: Tensor
    # The steps that the engine would voice: the first, and the one after the last.
    speech: tuple[int, int]


class Library:
    """Each file's path is the seed of its prompt, so a library that is made again holds the same."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded: dict[Path, Recording] = {}

    def missing(self, count: int) -> list[Path]:
        files = (self._folder / f"{number}.pt" for number in range(count))
        return [file for file in files if not file.exists()]

    def recordings(self) -> list[Recording]:
        """All that there are by now, as another process may be adding to them."""
        for file in sorted(set(self._folder.glob("*.pt")) - self._loaded.keys()):
            self._loaded[file] = Recording(*torch.load(file, mmap=True))
        return list(self._loaded.values())


def record_into(files: Iterable[Path], teacher: Kokoro, published: Mapping[str, StyleTable]) -> None:
    catalogue = [
        recipe
        for name, recipe in read_recipes(CATALOGUE).items()
        for _ in range(TURNS_BY_GENDER[recipe.gender] + EXTRA_TURNS.get(name, 0))
    ]
    for file in files:
        random = Random(seed := f"{file.parent.name} {file.stem}")
        blended = random.random() < BLEND_SHARE
        recipe = random_recipe(random, list(published)) if blended else random.choice(catalogue)
        file.parent.mkdir(parents=True, exist_ok=True)
        recording = _record(random_prompt(seed, recipe, published, BREVITY), teacher)
        with replacing(file) as partial:
            torch.save(tuple(recording), partial)


def _record(prompt: Prompt, teacher: Kokoro) -> Recording:
    sentence = prompt.spoken_by(teacher)
    features, levels = sentence.features, sentence.levels.numpy()
    speech = speech_steps(levels.astype(np.float32), room=len(levels))
    return Recording(
        features[:, :HIDDEN].half().contiguous(),
        features[:, HIDDEN : HIDDEN + 2].contiguous(),
        torch.tensor(prompt.style[:TIMBRE_WIDTH]),
        torch.tensor(sentence.samples).reshape(-1, STEP_SAMPLES).half(),
        (speech.start, speech.stop),
    )
