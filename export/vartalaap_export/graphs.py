"""Exports the three graphs that Triton serves: `python -m vartalaap_export.graphs WEIGHTS FOLDER`."""

import sys
import warnings
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from torch import Tensor, nn

from vartalaap.console import console
from vartalaap_engine.contract import ACOUSTIC, DURATIONS, VOCODER, Model
from vartalaap_export.foresight import Foresight, find_clues, load_foresight
from vartalaap_export.kokoro.layers import STYLE, StyleAffine
from vartalaap_export.weights import Kokoro, load_kokoro

OPSET = 20
EXAMPLE_BATCH, EXAMPLE_LENGTH = 2, 28


class Acoustic(nn.Module):
    """The frame model, and with it all that the vocoder cannot tell from one window."""

    def __init__(self, model: Kokoro, foresight: Foresight) -> None:
        super().__init__()
        self.frames = model.frames
        self.generator = model.generator
        self.foresight = foresight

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
        timbre = style[:, :STYLE]
        statistics = self.foresight.statistics(find_clues(self.generator, features, timbre, mask))
        affines = self.generator.affines()
        means, log_deviations = _per_norm(statistics, affines)
        scales, shifts = zip(
            *(
                affine.scale_and_shift(timbre, mean, log_deviation.exp())
                for affine, mean, log_deviation in zip(affines, means, log_deviations, strict=True)
            ),
            strict=True,
        )
        condition = torch.cat([*scales, *shifts], dim=1).flatten(1)
        return features.transpose(1, 2), condition, self.foresight.levels(features, mask)


class Vocoder(nn.Module):
    def __init__(self, model: Kokoro) -> None:
        super().__init__()
        self.generator = model.generator

    def forward(self, features: Tensor, condition: Tensor) -> Tensor:
        affines = self.generator.affines()
        scales, shifts = (dict(zip(affines, half, strict=True)) for half in _per_norm(condition, affines))
        audio: Tensor = self.generator(
            features.transpose(1, 2), lambda x, affine: x * scales[affine] + shifts[affine], windowed=True
        )
        return audio


def _per_norm(values: Tensor, affines: list[StyleAffine]) -> tuple[list[Tensor], list[Tensor]]:
    """Cuts both halves of a vector into one (batch, channels, 1) tensor for each norm."""
    parts = list(torch.split(values[:, :, None], [affine.channels for affine in affines] * 2, dim=1))
    return parts[: len(affines)], parts[len(affines) :]


def export_graphs(weights: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    model = load_kokoro(weights)
    graphs = [
        (DURATIONS, model.phonemes),
        (ACOUSTIC, Acoustic(model, load_foresight())),
        (VOCODER, Vocoder(model)),
    ]
    for network, module in track(graphs, "Building the models", console=console):
        _export(network, module.eval(), folder / f"{network.name}.onnx")


def _export(network: Model, module: nn.Module, file: Path) -> None:
    examples = tuple(
        torch.tensor(
            np.ones([EXAMPLE_BATCH, *(EXAMPLE_LENGTH if isinstance(n, str) else n for n in shape)], dtype)
        )
        for dtype, shape in network.inputs.values()
    )
    tensors = {**network.inputs, **network.outputs}
    axes = {
        name: {axis: size for axis, size in enumerate(["batch", *tensor.shape]) if isinstance(size, str)}
        for name, tensor in tensors.items()
    }
    # The tracing exporter warns of its own age. It keeps each LSTM one node, and takes seconds.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            examples,
            file,
            dynamo=False,
            opset_version=OPSET,
            input_names=list(network.inputs),
            output_names=list(network.outputs),
            dynamic_axes=axes,
        )


if __name__ == "__main__":
    export_graphs(*map(Path, sys.argv[1:]))
