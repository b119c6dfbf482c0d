"""Which directions of a layer's output change the speech, found by sending noise backwards from it."""

import torch
from torch import Tensor

from vartalaap_export.kokoro.frames import LOWEST_SPOKEN_HZ
from vartalaap_export.kokoro.generator import HIDDEN, activated
from vartalaap_export.thinning import Layer

# Harm is the share of the features' variance that is wrong. At this weight, 0.3 semitones are as bad as 2%.
PITCH_WEIGHT = 8
# Gradients are noisy, so no direction is taken to be harmless.
RIDGE = 0.02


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

    def harm(self, steps: int) -> Tensor:
        """The harm of an error `e` in the output is the squared length of `e @ harm`."""
        gradients = self.gradient_products.double() / steps
        root: Tensor = torch.linalg.cholesky(
            gradients + RIDGE * gradients.diag().mean() * torch.eye(len(gradients))
        )
        return root

    def _add_gradient(self, gradient: Tensor) -> None:
        self.gradient_products.addmm_(gradient[0].T, gradient[0])


def probe(features: Tensor, *others: Tensor) -> int:
    """Sends noise backwards from all that can be heard. Returns the number of steps."""
    hidden = activated(features[:, :HIDDEN])
    heard = [
        hidden / hidden.detach().var(0).sum().sqrt(),
        PITCH_WEIGHT * features[:, HIDDEN].clamp(min=LOWEST_SPOKEN_HZ).log(),
        *others,
    ]
    torch.autograd.backward(heard, [torch.randn_like(part) for part in heard])
    return len(features)
