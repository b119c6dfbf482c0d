"""The three networks in torch, with the tensors that the contract gives them. Every backend starts here."""

from pathlib import Path

import torch
from torch import Tensor, nn

from vartalaap_engine.contract import ACOUSTIC, DURATIONS, TIMBRE_WIDTH, VOCODER, VocoderName
from vartalaap_export.foresight import Foresight, LevelProbe, find_clues, load_foresight
from vartalaap_export.kokoro.generator import HIDDEN, SnakeConv, snake
from vartalaap_export.student.phrasing import load_phrasing
from vartalaap_export.student.vocoder import load_fast_vocoder, summarise
from vartalaap_export.thinning import load_bottlenecks, thin
from vartalaap_export.weights import Kokoro, load_kokoro


class Acoustic(nn.Module):
    """The frame model, and with it all that the vocoder cannot tell from one window."""

    def __init__(self, model: Kokoro, levels: LevelProbe, summarise: nn.Module) -> None:
        super().__init__()
        self.frames = model.frames
        self.levels = levels
        self.summarise = summarise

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
        timbre = style[:, :TIMBRE_WIDTH]
        condition = torch.cat([timbre, self.summarise(features, timbre, mask)], dim=1)
        return features, condition, self.levels(features, mask)


class FullSummary(nn.Module):
    def __init__(self, model: Kokoro, foresight: Foresight) -> None:
        super().__init__()
        self.generator = model.generator
        self.statistics = foresight.statistics

    def forward(self, features: Tensor, timbre: Tensor, mask: Tensor) -> Tensor:
        summary: Tensor = self.statistics(find_clues(self.generator, features, timbre, mask))
        return summary


class FastSummary(nn.Module):
    def forward(self, features: Tensor, timbre: Tensor, mask: Tensor) -> Tensor:
        return summarise(features[:, :, HIDDEN], mask[:, :, 0])


class FullVocoder(nn.Module):
    """Kokoro's generator on a window, with its norms fixed at what was foreseen for the whole chunk."""

    def __init__(self, model: Kokoro, foresight: Foresight) -> None:
        super().__init__()
        self.generator = model.generator
        self.basis = foresight.statistics.basis

    def forward(self, features: Tensor, condition: Tensor) -> Tensor:
        timbre, summary = condition[:, :TIMBRE_WIDTH], condition[:, TIMBRE_WIDTH:]
        affines = self.generator.affines()
        parts = torch.split(self.basis(summary)[:, None], [affine.channels for affine in affines] * 2, 2)
        norms = {
            affine: affine.scale_and_shift(timbre, mean, log_deviation.exp())
            for affine, mean, log_deviation in zip(affines, parts, parts[len(affines) :], strict=False)
        }

        def activate(x: Tensor, layer: SnakeConv) -> Tensor:
            scale, shift = (part.transpose(1, 2) for part in norms[layer.affine])
            return snake(x * scale + shift, layer.alpha)

        audio: Tensor = self.generator(features, activate, windowed=True)
        return audio


def make_lean(model: Kokoro) -> None:
    """The acoustic model that goes with the fast vocoder."""
    model.phonemes.set_submodule("albert", load_phrasing())
    thin(model.frames, load_bottlenecks())


def load_networks(weights: Path, vocoder: VocoderName) -> dict[str, nn.Module]:
    """By the names of the contract's models."""
    model, foresight = load_kokoro(weights), load_foresight()
    if vocoder == "fast":
        make_lean(model)
    summary, voice = (
        (FastSummary(), load_fast_vocoder())
        if vocoder == "fast"
        else (FullSummary(model, foresight), FullVocoder(model, foresight))
    )
    return {
        DURATIONS.name: model.phonemes,
        ACOUSTIC.name: Acoustic(model, foresight.levels, summary).eval(),
        VOCODER.name: voice.eval(),
    }
