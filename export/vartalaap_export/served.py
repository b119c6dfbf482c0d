"""The three networks in torch, with the tensors that the contract gives them. Every backend starts here."""

from pathlib import Path

import torch
from torch import Tensor, nn

from vartalaap_engine.contract import ACOUSTIC, DURATIONS, TIMBRE_WIDTH, VOCODER
from vartalaap_export.kokoro.frames import FrameModel
from vartalaap_export.kokoro.generator import HIDDEN
from vartalaap_export.levels import load_level_probe
from vartalaap_export.student.phrasing import load_phrasing
from vartalaap_export.student.vocoder import load_vocoder, summarise
from vartalaap_export.thinning import load_bottlenecks, thin
from vartalaap_export.weights import Kokoro, load_kokoro


class Acoustic(nn.Module):
    """The frame model, and with it all that the vocoder cannot tell from one window."""

    def __init__(self, frames: FrameModel) -> None:
        super().__init__()
        self.frames = frames
        self.levels = load_level_probe()

    def forward(
        self,
        encodings: Tensor,
        length: Tensor,
        style: Tensor,
        semitones: Tensor,
        pitch_range: Tensor,
        hurry: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        features, mask = self.frames(encodings, length, style, semitones, pitch_range, hurry)
        summary = summarise(features[:, :, HIDDEN], mask[:, :, 0])
        condition = torch.cat([style[:, :TIMBRE_WIDTH], summary], dim=1)
        return features, condition, self.levels(features, mask)


def make_lean(model: Kokoro) -> None:
    model.phonemes.set_submodule("albert", load_phrasing())
    thin(model.frames, load_bottlenecks())


def load_networks(weights: Path) -> dict[str, nn.Module]:
    """By the names of the contract's models."""
    make_lean(model := load_kokoro(weights))
    return {
        DURATIONS.name: model.phonemes,
        ACOUSTIC.name: Acoustic(model.frames).eval(),
        VOCODER.name: load_vocoder(),
    }
