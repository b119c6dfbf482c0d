"""A run of training: its schedule, its checkpoints and its validation curve."""

import csv
from pathlib import Path
from random import Random

import torch
from rich.progress import track

from vartalaap.console import console
from vartalaap_export.distil.course import draw
from vartalaap_export.distil.optimiser import Schedule, save_weights
from vartalaap_export.distil.recordings import Library, Reel
from vartalaap_export.distil.trainer import Trainer
from vartalaap_export.student.vocoder import TRAINED

VALIDATION_BATCHES = 4
CHECKPOINT_STEPS = {"cpu": 200, "cuda": 2000}


def train(trainer: Trainer, schedule: Schedule, training: Library, validation: Library, run: Path) -> None:
    """Goes on from the checkpoint in `run`, and keeps the weights to serve and the curve there too."""
    run.mkdir(parents=True, exist_ok=True)
    if (checkpoint := run / "checkpoint.pt").exists():
        trainer.resume(checkpoint)
    reels = training.reels()
    torch.manual_seed(trainer.steps)
    for step in track(range(trainer.steps, schedule.steps), "Training", console=console):
        trainer.step(draw(Random(step).choice(reels), schedule.batch), schedule.rate(step))
        if trainer.steps % CHECKPOINT_STEPS[trainer.device.type] == 0 or trainer.steps == schedule.steps:
            size = VALIDATION_BATCHES * schedule.batch
            unseen, seen = (_losses_on(reel, trainer, size) for reel in (validation.reels()[0], reels[0]))
            point = {"step": trainer.steps, "sentences": sum(len(reel.steps) for reel in reels), **unseen}
            _add_to_curve(run / "curve.csv", point | {f"{name} seen": loss for name, loss in seen.items()})
            trainer.save(checkpoint)
            save_weights(trainer.average, run / TRAINED.name)
            reels = training.reels()
            torch.manual_seed(trainer.steps)


def _losses_on(reel: Reel, trainer: Trainer, size: int) -> dict[str, float]:
    """Always on the same crops."""
    torch.manual_seed(0)
    return trainer.validate(draw(reel, size))


def _add_to_curve(file: Path, point: dict[str, float]) -> None:
    console.print(", ".join(f"{name} {round(value, 4)}" for name, value in point.items()), soft_wrap=True)
    with file.open("a", newline="") as output:
        writer = csv.DictWriter(output, list(point))
        if not output.tell():
            writer.writeheader()
        writer.writerow(point)
