"""`make distil`."""

from pathlib import Path

import click
import torch
from rich.progress import track

from vartalaap.console import console
from vartalaap.downloads import weights_file
from vartalaap.settings import Settings
from vartalaap.voices.catalogue import PUBLISHED
from vartalaap.voices.published import load_published
from vartalaap_export.distil.recordings import Library, record_into
from vartalaap_export.distil.trainer import Trainer
from vartalaap_export.distil.training import Schedule, train, untrained_student
from vartalaap_export.student.vocoder import TRAINED, load_fast_vocoder
from vartalaap_export.weights import load_kokoro

VALIDATION_SENTENCES = 48


@click.command(context_settings={"show_default": True})
@click.option("--sentences", default=16_000, help="For the teacher to speak, of about 3.6 s each.")
@click.option("--steps", default=120_000, help="In all. With 0, only the teacher runs.")
@click.option("--batch", default=24, help="Crops of 0.8 s in each step.")
@click.option("--rate", default=7e-4, help="The learning rate at its peak. Use 2e-3 with --afresh.")
@click.option("--afresh", is_flag=True, help="Start a new run from noise, and not from the served weights.")
@click.option("--run", type=Path, default="build/distil", help="The folder for the checkpoint and results.")
def main(sentences: int, steps: int, batch: int, rate: float, afresh: bool, run: Path) -> None:
    """Train the fast vocoder, on a GPU if there is one. Stop at any time, and run again to go on."""
    settings = Settings.from_environment()
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    training, validation = (Library(settings.cache / "distil" / name) for name in ("training", "validation"))
    if missing := validation.missing(VALIDATION_SENTENCES) + training.missing(sentences):
        record_into(
            track(missing, "The teacher speaks", console=console),
            load_kokoro(weights_file(settings)).to(device),
            load_published(PUBLISHED, settings),
        )
    if steps:
        student = untrained_student(training.recordings()) if afresh else load_fast_vocoder()
        train(Trainer(student, device), Schedule(steps, batch, rate), training, validation, run)
        console.print(f"To serve the result, copy {run / 'vocoder.pt'} over {TRAINED}.")


if __name__ == "__main__":
    main()
