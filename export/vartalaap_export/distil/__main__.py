"""`make distil`."""

from pathlib import Path

import click
import torch

from vartalaap.console import console
from vartalaap.downloads import weights_file
from vartalaap.settings import Settings
from vartalaap_export.distil.course import untrained_student
from vartalaap_export.distil.optimiser import Schedule
from vartalaap_export.distil.recordings import Library, record_into
from vartalaap_export.distil.trainer import Trainer
from vartalaap_export.distil.training import train
from vartalaap_export.gpu.precision import keep_fp32_exact
from vartalaap_export.student.vocoder import TRAINED, load_vocoder
from vartalaap_export.weights import load_kokoro


@click.command(context_settings={"show_default": True})
@click.option("--sentences", default=16_000, help="For the teacher to speak. Each takes 0.7 MB.")
@click.option("--steps", default=120_000, help="In all. With 0, only the teacher runs.")
@click.option("--batch", default=24, help="Crops of 0.8 s in each step.")
@click.option("--rate", default=7e-4, help="The learning rate at its peak. Use 2e-3 with --afresh.")
@click.option("--afresh", is_flag=True, help="Start a new run from noise, and not from the served weights.")
@click.option("--run", type=Path, default="build/distil", help="The folder for the checkpoint and results.")
def main(sentences: int, steps: int, batch: int, rate: float, afresh: bool, run: Path) -> None:
    """Train the vocoder, on a GPU if there is one. Stop at any time, and run again to go on."""
    settings = Settings.from_environment()
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    keep_fp32_exact()
    training, validation = (Library(settings.cache / "distil" / name, device) for name in ("seen", "unseen"))
    if missing := validation.missing(1) + training.missing(sentences):
        record_into(missing, load_kokoro(weights_file(settings)).to(device))
    if steps:
        torch.manual_seed(0)
        student = untrained_student(training.reels()[0]) if afresh else load_vocoder()
        train(Trainer(student, device), Schedule(steps, batch, rate), training, validation, run)
        console.print(f"To serve the result, copy {run / TRAINED.name} over {TRAINED}.")


if __name__ == "__main__":
    main()
