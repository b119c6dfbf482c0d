"""Finds the directions in each large layer's output that both vary and change the speech.

If C is the outputs' covariance and L·Lᵀ that of their gradients, the eigenvalues of Lᵀ·C·L are the harm
done by dropping each direction. One is kept if that harm is worth its cost.
"""

import math
from collections.abc import Iterable

import torch
from torch import Tensor
from torch.nn import functional as F

from vartalaap_export.kokoro.frames import LOWEST_SPOKEN_HZ
from vartalaap_export.kokoro.generator import HIDDEN
from vartalaap_export.prompts import Prompt
from vartalaap_export.thinning import Bottleneck, Layer, large_layers
from vartalaap_export.weights import Kokoro

# Harm is the share of the features' variance that is wrong. At this weight, 0.3 semitones are as bad as 2%.
PITCH_WEIGHT = 8
# The harm that is accepted to save one multiplication a step.
PRICE = 1.6e-8
# Gradients are noisy, so no direction is taken to be harmless.
RIDGE = 0.02
RANK_MULTIPLE = 16


class Moments:
    """Sums over all the outputs of one layer, and over their gradients."""

    def __init__(self, layer: Layer) -> None:
        width = len(layer.weight) // getattr(layer, "kernel", 1)
        self.count = 0
        self.outputs = torch.zeros(width)
        self.output_products, self.gradient_products = torch.zeros(2, width, width)

    def watch(self, _layer: object, _inputs: object, output: Tensor) -> None:
        rows = output[0].detach()
        self.count += len(rows)
        self.outputs += rows.sum(0)
        self.output_products.addmm_(rows.T, rows)
        output.requires_grad_().register_hook(self._add_gradient)  # type: ignore[no-untyped-call]

    def _add_gradient(self, gradient: Tensor) -> None:
        self.gradient_products.addmm_(gradient[0].T, gradient[0])


def fit_bottlenecks(model: Kokoro, prompts: Iterable[Prompt]) -> dict[str, Bottleneck]:
    layers = large_layers(model.frames)
    moments = {name: Moments(layer) for name, layer in layers.items()}
    hooks = [layer.register_forward_hook(moments[name].watch) for name, layer in layers.items()]
    steps = sum(_probe(prompt.features(model)) for prompt in prompts)
    for hook in hooks:
        hook.remove()
    found = {name: best_bottleneck(layer, moments[name], steps) for name, layer in layers.items()}
    return {name: bottleneck for name, bottleneck in found.items() if bottleneck}


def _probe(features: Tensor) -> int:
    """Sends noise backwards from all that can be heard. Returns the number of steps."""
    hidden = F.leaky_relu(features[:, :HIDDEN], 0.1)
    heard = [
        hidden / hidden.detach().var(0).sum().sqrt(),
        PITCH_WEIGHT * features[:, HIDDEN].clamp(min=LOWEST_SPOKEN_HZ).log(),
    ]
    torch.autograd.backward(heard, [torch.randn_like(part) for part in heard])
    return len(features)


def best_bottleneck(layer: Layer, moments: Moments, steps: int) -> Bottleneck | None:
    """None where it would save too little."""
    mean = moments.outputs / moments.count
    covariance = (moments.output_products / moments.count - mean.outer(mean)).double()
    gradients = moments.gradient_products.double() / steps
    root = torch.linalg.cholesky(gradients + RIDGE * gradients.diag().mean() * torch.eye(len(mean)))
    harms, directions = torch.linalg.eigh(root.T @ covariance @ root)
    cost = layer.weight.numel() / len(mean) + len(mean)
    worth_keeping = int((harms > PRICE * cost * moments.count / steps).sum())
    rank = RANK_MULTIPLE * math.ceil((worth_keeping + 1) / RANK_MULTIPLE)
    if rank * cost > 0.75 * layer.weight.numel():
        return None
    # Mixed at random, the directions have one size, and so can share an 8-bit scale.
    kept = directions[:, -rank:] @ torch.linalg.qr(torch.randn(rank, rank).double())[0]
    return Bottleneck(mean, (root @ kept).T.float(), torch.linalg.solve(root.T, kept).T.float())
