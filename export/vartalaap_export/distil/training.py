"""The course of training: its schedule, its checkpoints and its validation curve."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from rich.progress import track
from torch.nn import functional as F

from vartalaap.console import console
from vartalaap_export.distil.batches import random_batch
from vartalaap_export.distil.recordings import Library, Recording
from vartalaap_export.distil.trainer import Trainer
from vartalaap_export.student.vocoder import FastVocoder

VALIDATION_CROPS = 96
CHECKPOINT_STEPS = 200
WARM_UP_STEPS = 100


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    peak_rate: float

    def rate(self, step: int) -> float:
        """Level for the first half, and then falling to a twentieth."""
        return self.peak_rate * min((step + 1) / WARM_UP_STEPS, 1, 0.05 + 2 * (1 - step / self.steps))


def untrained_student(recordings: Sequence[Recording]) -> FastVocoder:
    torch.manual_seed(0)
    student = FastVocoder()
    speech = torch.cat([recording.hidden[slice(*recording.speech)] for recording in recordings[:200]])
    hidden = F.leaky_relu(speech.float(), 0.1)
    student.mean.copy_(hidden.mean(0))
    student.deviation.copy_(hidden.std(0))
    return student


def train(trainer: Trainer, schedule: Schedule, training: Library, validation: Library, run: Path) -> None:
    """Goes on from the checkpoint in `run`, and keeps the weights to serve and the curve there too."""
    run.mkdir(parents=True, exist_ok=True)
    if (checkpoint := run / "checkpoint.pt").exists():
        trainer.resume(checkpoint)
    recordings = training.recordings()
    unseen = random_batch(validation.recordings(), VALIDATION_CROPS, Random(0))
    for step in track(range(trainer.steps, schedule.steps), "Training", console=console):
        batch = random_batch(recordings, schedule.batch, Random(step))
        trainer.step(batch, schedule.rate(step))
        if trainer.steps % CHECKPOINT_STEPS == 0 or trainer.steps == schedule.steps:
            seen = trainer.validate(random_batch(recordings, VALIDATION_CROPS, Random(0)))
            losses = trainer.validate(unseen) | {f"{name} seen": loss for name, loss in seen.items()}
            _add_to_curve(run / "curve.csv", {"step": trainer.steps, "sentences": len(recordings), **losses})
            trainer.save(checkpoint)
            weights = trainer.average.state_dict()
            torch.save({name: weight.half().cpu() for name, weight in weights.items()}, run / "vocoder.pt")
            recordings = training.recordings()


def _add_to_curve(file: Path, point: dict[str, float]) -> None:
    console.print(", ".join(f"{name} {round(value, 4)}" for name, value in point.items()), soft_wrap=True)
    with file.open("a", newline="") as output:
        writer = csv.DictWriter(output, list(point))
        if not output.tell():
            writer.writeheader()
        writer.writerow(point)
