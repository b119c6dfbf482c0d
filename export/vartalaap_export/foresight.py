"""What must be known of a chunk's sound before any of it is computed. `fit` makes the weights."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_engine.contract import SUMMARY_WIDTH
from vartalaap_export.kokoro.generator import HIDDEN, Generator, activated, snake
from vartalaap_export.kokoro.layers import STYLE, masked_mean, masked_moments, repeated

FITTED = Path(__file__).with_name("foresight.pt")
SILENT_DB = -80.0
PITCH_BANDS = 16
CLUE_WIDTHS = (256, 256, 256, PITCH_BANDS, STYLE)
LANDMARKS = 512
# A mean and a log deviation for each channel of the generator's 48 norms.
STATISTICS = 18_432


def find_clues(generator: Generator, features: Tensor, timbre: Tensor, mask: Tensor) -> Tensor:
    """Clues to the statistics deep in the generator: those of its first layers, pitch and voice."""
    upsample, first = generator.first_layers()
    x = upsample((activated(features[:, :, :HIDDEN]) * mask).transpose(1, 2)).transpose(1, 2)
    fine_mask = repeated(mask, 10)
    mean, deviation = masked_moments(x, fine_mask)
    scale, shift = first.affine.scale_and_shift(timbre, mean, deviation)
    normal = ((x * scale + shift) * fine_mask).transpose(1, 2)
    convolved = first(normal, lambda x, layer: snake(x, layer.alpha), padded=True)
    next_mean, next_deviation = masked_moments(convolved.transpose(1, 2), fine_mask)

    log_pitch = features[:, :, HIDDEN : HIDDEN + 1].clamp(min=10).log()
    bands = torch.linspace(2.3, 6.2, PITCH_BANDS, device=features.device)
    pitch_shares = masked_mean((-((log_pitch - bands) / 0.26).square()).exp(), mask)
    moments = torch.cat([deviation.log(), next_mean, next_deviation.log(), pitch_shares], dim=2)
    return torch.cat([moments.flatten(1), timbre], dim=1)


class StatisticsPredictor(nn.Module):
    """Ridge regression from the clues, and their nearness to known sentences, to the norms' statistics."""

    def __init__(self) -> None:
        super().__init__()
        clues = sum(CLUE_WIDTHS)
        self.clue_mean = nn.Parameter(torch.zeros(clues))
        self.clue_scale = nn.Parameter(torch.ones(clues))
        self.landmarks = nn.Parameter(torch.zeros(LANDMARKS, clues))
        self.regression = nn.Linear(clues + LANDMARKS, SUMMARY_WIDTH)
        self.basis = nn.Linear(SUMMARY_WIDTH, STATISTICS)

    def regressors(self, clues: Tensor) -> Tensor:
        scaled = (clues - self.clue_mean) * self.clue_scale
        distances = (
            scaled.square().sum(1, keepdim=True)
            + self.landmarks.square().sum(1)
            - 2 * scaled @ self.landmarks.T
        )
        return torch.cat([scaled, (-distances / 2).exp()], dim=1)

    def forward(self, clues: Tensor) -> Tensor:
        """A summary, which `basis` unfolds into each channel's mean, and then the log deviations."""
        summary: Tensor = self.regression(self.regressors(clues))
        return summary


class LevelProbe(nn.Module):
    """Each step's level in dB, so that the silence around speech need never be computed."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Conv1d(HIDDEN, 64, 1)
        self.across = nn.Conv1d(64, 64, 5, padding=2)
        self.level = nn.Conv1d(64, 1, 1)

    def forward(self, features: Tensor, mask: Tensor) -> Tensor:
        x = F.relu(self.narrow(features[:, :, :HIDDEN].transpose(1, 2))) * mask.transpose(1, 2)
        levels: Tensor = SILENT_DB / 2 * (1 - self.level(F.relu(self.across(x)))[:, 0])
        return levels


class Foresight(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.statistics = StatisticsPredictor()
        self.levels = LevelProbe()

    def save(self, file: Path = FITTED) -> None:
        """The basis is nearly all of the size, so it is stored in 8 bits with a scale for each row."""
        weights = dict(self.state_dict())
        basis = weights.pop("statistics.basis.weight")
        scale = basis.abs().amax(1, keepdim=True) / 127
        weights["statistics.landmarks"] = weights["statistics.landmarks"].half()
        torch.save((weights, (basis / scale).round().to(torch.int8), scale), file)


def load_foresight(file: Path = FITTED) -> Foresight:
    weights, basis, scale = torch.load(file)
    foresight = Foresight()
    foresight.load_state_dict(weights | {"statistics.basis.weight": basis * scale})
    return foresight.eval().requires_grad_(False)
