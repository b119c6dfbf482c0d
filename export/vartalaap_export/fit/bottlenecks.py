"""Finds the directions in each large layer's output that both vary and change the speech.

If C is the outputs' covariance and L·Lᵀ that of their gradients, the eigenvalues of Lᵀ·C·L are the harm
done by dropping each direction. One is kept if that harm is worth its cost.
"""

import math
from collections.abc import Iterable

import torch

from vartalaap_export.prompts import Prompt
from vartalaap_export.sensitivity import Moments, probe
from vartalaap_export.thinning import Bottleneck, Layer, large_layers
from vartalaap_export.weights import Kokoro

# The harm that is accepted to save one multiplication a step.
PRICE = 1.6e-8
RANK_MULTIPLE = 16


def fit_bottlenecks(model: Kokoro, prompts: Iterable[Prompt]) -> dict[str, Bottleneck]:
    layers = large_layers(model.frames)
    moments = {name: Moments(layer) for name, layer in layers.items()}
    hooks = [layer.register_forward_hook(moments[name].watch) for name, layer in layers.items()]
    steps = sum(probe(prompt.features(model)) for prompt in prompts)
    for hook in hooks:
        hook.remove()
    found = {name: best_bottleneck(layer, moments[name], steps) for name, layer in layers.items()}
    return {name: bottleneck for name, bottleneck in found.items() if bottleneck}


def best_bottleneck(layer: Layer, moments: Moments, steps: int) -> Bottleneck | None:
    """None where it would save too little."""
    mean = moments.outputs / moments.count
    covariance = (moments.output_products / moments.count - mean.outer(mean)).double()
    root = moments.harm(steps)
    harms, directions = torch.linalg.eigh(root.T @ covariance @ root)
    cost = layer.weight.numel() / len(mean) + len(mean)
    worth_keeping = int((harms > PRICE * cost * moments.count / steps).sum())
    rank = RANK_MULTIPLE * math.ceil((worth_keeping + 1) / RANK_MULTIPLE)
    if rank * cost > 0.75 * layer.weight.numel():
        return None
    # Mixed at random, the directions have one size, and so can share an 8-bit scale.
    kept = directions[:, -rank:] @ torch.linalg.qr(torch.randn(rank, rank).double())[0]
    return Bottleneck(mean, (root @ kept).T.float(), torch.linalg.solve(root.T, kept).T.float())
