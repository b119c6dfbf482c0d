"""Foresees how loud each step will be, so that the silence around speech need never be computed."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_export.kokoro.generator import HIDDEN

FITTED = Path(__file__).with_name("levels.pt")
SILENT_DB = -80.0


def step_levels(audio: Tensor) -> Tensor:
    """In dB of full scale, from a row of samples for each step."""
    return 10 * (audio.float().square().mean(1) + 1e-12).log10()


class LevelProbe(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Conv1d(HIDDEN, 64, 1)
        self.across = nn.Conv1d(64, 64, 5, padding=2)
        self.level = nn.Conv1d(64, 1, 1)

    def forward(self, features: Tensor, mask: Tensor) -> Tensor:
        x = F.relu(self.narrow(features[:, :, :HIDDEN].transpose(1, 2))) * mask.transpose(1, 2)
        levels: Tensor = SILENT_DB / 2 * (1 - self.level(F.relu(self.across(x)))[:, 0])
        return levels


def load_level_probe() -> LevelProbe:
    probe = LevelProbe()
    probe.load_state_dict(torch.load(FITTED))
    return probe.eval().requires_grad_(False)
