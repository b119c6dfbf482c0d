"""The teacher's speech and its features, kept on disk in reels of many sentences."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from rich.progress import track
from torch import Tensor

from vartalaap.console import console
from vartalaap.files import replacing
from vartalaap_engine.contract import TIMBRE_WIDTH
from vartalaap_engine.timing import hurry_for, speech_steps
from vartalaap_export.distil.syllabus import prompt_for
from vartalaap_export.distil.teacher import Take, speak_together
from vartalaap_export.kokoro.generator import HIDDEN
from vartalaap_export.levels import step_levels
from vartalaap_export.prompts import Prompt
from vartalaap_export.student.vocoder import summarise
from vartalaap_export.weights import Kokoro

REEL_SENTENCES = 128
SENTENCES_AT_ONCE = {"cpu": 1, "cuda": 32}


class Reel(NamedTuple):
    """Sentences end to end, so that a batch is cut from them where they lie."""

    # A row for each step.
    hidden: Tensor
    pitch_and_phase: Tensor
    audio: Tensor
    # The rest have a row for each sentence.
    steps: Tensor
    # The steps that the engine would voice: the first, and the one after the last.
    speech: Tensor
    condition: Tensor


class Library:
    """Each file's path is the seed of its prompts, so a library that is made again holds the same."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        self._folder = folder
        self._device = device
        self._loaded: dict[Path, Reel] = {}

    def missing(self, sentences: int) -> list[Path]:
        files = (self._folder / f"{number}.reel" for number in range(math.ceil(sentences / REEL_SENTENCES)))
        return [file for file in files if not file.exists()]

    def reels(self) -> list[Reel]:
        """All that there are by now, as another process may be adding to them."""
        for file in sorted(set(self._folder.glob("*.reel")) - self._loaded.keys()):
            self._loaded[file] = Reel(*(part.to(self._device) for part in torch.load(file, mmap=True)))
        return list(self._loaded.values())


def record_into(files: Sequence[Path], teacher: Kokoro) -> None:
    for file in track(files, "The teacher speaks", console=console):
        prompts = [prompt_for(f"{file.parent.name} {file.stem} {n}") for n in range(REEL_SENTENCES)]
        save_reel(record(prompts, teacher), file)


def save_reel(reel: Reel, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file) as partial:
        torch.save(tuple(reel), partial)


def record(prompts: Sequence[Prompt], teacher: Kokoro) -> Reel:
    ordered = sorted(prompts, key=lambda prompt: len(prompt.ids) * hurry_for(prompt.speed) / prompt.speed)
    rows = SENTENCES_AT_ONCE[teacher.generator.spectrum.weight.device.type]
    batches = (ordered[start : start + rows] for start in range(0, len(ordered), rows))
    return _joined([take for batch in batches for take in speak_together(teacher, batch)])


def _joined(takes: list[Take]) -> Reel:
    features = torch.cat([take.features for take in takes])
    speech = [speech_steps(step_levels(take.audio).numpy(), room=len(take.audio)) for take in takes]
    return Reel(
        features[:, :HIDDEN].half(),
        features[:, HIDDEN : HIDDEN + 2].contiguous(),
        torch.cat([take.audio for take in takes]).half(),
        torch.tensor([len(take.audio) for take in takes]),
        torch.tensor([[each.start, each.stop] for each in speech]),
        torch.stack([_condition(take) for take in takes]),
    )


def _condition(take: Take) -> Tensor:
    pitch = take.features[None, :, HIDDEN]
    timbre = torch.tensor(take.prompt.style[:TIMBRE_WIDTH])
    return torch.cat([timbre, summarise(pitch, torch.ones_like(pitch))[0]])
