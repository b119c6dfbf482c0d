"""Trains the level probe."""

from collections.abc import Sequence

import torch
from rich.progress import track

from vartalaap.console import console
from vartalaap_export.distil.recordings import Reel
from vartalaap_export.levels import SILENT_DB, LevelProbe, step_levels

UPDATES = 3000
CROPS = 32
CROP_STEPS = 48
HELD_OUT_STEPS = 5000


def fit_levels(probe: LevelProbe, reels: Sequence[Reel]) -> float:
    """Returns the mean error in dB on steps that it did not train on."""
    features = torch.cat([reel.hidden for reel in reels])
    levels = torch.cat([step_levels(reel.audio) for reel in reels]).clamp(min=SILENT_DB)

    def error(steps: torch.Tensor) -> torch.Tensor:
        predicted: torch.Tensor = probe(features[steps].float(), torch.ones(1, 1, 1))
        # A crop's ends lack their context.
        return (predicted - levels[steps])[:, 2:-2].abs().mean()

    optimiser = torch.optim.AdamW(probe.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=UPDATES)
    for _ in track(range(UPDATES), "Training the level probe", console=console):
        starts = torch.randint(HELD_OUT_STEPS, len(levels) - CROP_STEPS, (CROPS, 1))
        optimiser.zero_grad()
        torch.autograd.backward(error(starts + torch.arange(CROP_STEPS)))
        optimiser.step()
        schedule.step()
    return error(torch.arange(HELD_OUT_STEPS)[None]).item()
