"""A leaner frame model: its large layers' outputs matter in only a few directions. `fit` finds them."""

from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from vartalaap_export.kokoro.frames import FrameModel
from vartalaap_export.kokoro.layers import Convolution

FITTED = Path(__file__).with_name("bottlenecks.pt")
NARROWEST = 256

Layer = nn.Linear | Convolution


class Bottleneck(NamedTuple):
    """A layer's output `y` is nearly `(y - mean) @ down.T @ up`. Both matrices have a row a direction."""

    mean: Tensor
    down: Tensor
    up: Tensor


class Thin(nn.Module):
    """Works out only the bottleneck's directions, and widens them to the layer's output."""

    def __init__(self, layer: Layer, bottleneck: Bottleneck) -> None:
        super().__init__()
        mean, down, up = bottleneck
        taps = torch.stack(torch.split(layer.weight, len(mean)))
        self.narrow = deepcopy(layer)
        self.narrow.weight = nn.Parameter((down @ taps).flatten(0, 1))
        self.narrow.bias = nn.Parameter(down @ (-mean if layer.bias is None else layer.bias - mean))
        self.widen = nn.Linear(*up.shape)
        self.widen.load_state_dict({"weight": up.T, "bias": mean})

    def forward(self, *inputs: Tensor) -> Tensor:
        widened: Tensor = self.widen(self.narrow(*inputs))
        return widened


def large_layers(model: FrameModel) -> dict[str, Layer]:
    layers = {name: layer for name, layer in model.named_modules() if isinstance(layer, Layer)}
    return {name: layer for name, layer in layers.items() if min(layer.weight.shape) >= NARROWEST}


def thin(model: FrameModel, bottlenecks: dict[str, Bottleneck]) -> None:
    layers = large_layers(model)
    for name, bottleneck in bottlenecks.items():
        model.set_submodule(name, Thin(layers[name], bottleneck).eval().requires_grad_(False))


def save_bottlenecks(bottlenecks: dict[str, Bottleneck], file: Path = FITTED) -> None:
    torch.save({name: [part.half() for part in parts] for name, parts in bottlenecks.items()}, file)


def load_bottlenecks(file: Path = FITTED) -> dict[str, Bottleneck]:
    return {name: Bottleneck(*map(Tensor.float, parts)) for name, parts in torch.load(file).items()}
