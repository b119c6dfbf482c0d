"""Short-time Fourier transforms as matrix products, which every backend has."""

import math

import torch
from torch import Tensor, nn


class Frames(nn.Module):
    """Frames of `overlap` hops. A spectrum is its real parts, and then its imaginary ones.

    Signals come as (batch, hops, samples). Nothing is padded, so each direction loses `overlap - 1` hops.
    """

    analysis: Tensor
    synthesis: Tensor

    def __init__(self, hop: int, overlap: int) -> None:
        super().__init__()
        self.hop, self.overlap = hop, overlap
        size = hop * overlap
        self.bins = size // 2 + 1
        time = torch.arange(size, dtype=torch.float64)
        # The squares of either window add up to a constant.
        window = torch.sin(math.pi * (time + 0.5) / size) ** min(overlap - 1, 2)
        angles = 2 * math.pi * time[:, None] * time[: self.bins] / size
        basis = torch.cat([angles.cos(), -angles.sin()], dim=1) * window[:, None] / window.norm()
        mirrored = torch.tensor([1.0, *[2.0] * (self.bins - 2), 1.0] * 2)
        self.register_buffer("analysis", basis.float(), persistent=False)
        self.register_buffer(
            "synthesis", (basis * mirrored / overlap).T.float().contiguous(), persistent=False
        )

    def analyse(self, signal: Tensor) -> Tensor:
        return torch.cat(shifted(signal, self.overlap), dim=2) @ self.analysis

    def synthesise(self, spectra: Tensor) -> Tensor:
        parts = torch.split(spectra @ self.synthesis, self.hop, dim=2)
        signal, *others = (shifted(part, self.overlap)[-1 - place] for place, part in enumerate(parts))
        return sum(others, signal)


def shifted(x: Tensor, count: int) -> list[Tensor]:
    """The views that a kernel of `count` taps sees, earliest first."""
    return [x[:, start : start + 1 - count or None] for start in range(count)]


def trim(x: Tensor, steps: int) -> Tensor:
    return x[:, steps:-steps] if steps else x
