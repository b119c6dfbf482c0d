"""Short-time Fourier transforms: FFTs in training, and matrix products for runtimes, which lack them."""

import math

import torch
from torch import Tensor, nn


class Frames(nn.Module):
    """Frames of `overlap` hops. A spectrum is its real parts, and then its imaginary ones.

    Signals come as (batch, hops, samples). Nothing is padded, so each direction loses `overlap - 1` hops.
    """

    window: Tensor
    analysis: Tensor
    synthesis: Tensor

    def __init__(self, hop: int, overlap: int) -> None:
        super().__init__()
        self.hop, self.overlap = hop, overlap
        size = hop * overlap
        self.bins = size // 2 + 1
        # The squares of either window add up to a constant.
        window = torch.sin(math.pi * (torch.arange(size) + 0.5) / size) ** min(overlap - 1, 2)
        self.register_buffer("window", window / window.norm(), persistent=False)
        self.register_buffer("analysis", self._fft(torch.eye(size)), persistent=False)
        self.register_buffer("synthesis", self._inverse_fft(torch.eye(2 * self.bins)), persistent=False)

    def analyse(self, signal: Tensor) -> Tensor:
        frames = torch.cat(shifted(signal, self.overlap), dim=2)
        return self._fft(frames) if self.training else frames @ self.analysis

    def synthesise(self, spectra: Tensor) -> Tensor:
        frames = self._inverse_fft(spectra) if self.training else spectra @ self.synthesis
        parts = torch.split(frames, self.hop, dim=2)
        signal, *others = (shifted(part, self.overlap)[-1 - place] for place, part in enumerate(parts))
        return sum(others, signal)

    def _fft(self, frames: Tensor) -> Tensor:
        return torch.view_as_real(torch.fft.rfft(frames * self.window)).mT.flatten(-2)

    def _inverse_fft(self, spectra: Tensor) -> Tensor:
        parts = torch.view_as_complex(torch.stack(spectra.chunk(2, dim=-1), dim=-1))
        frames: Tensor = torch.fft.irfft(parts) * (self.window * self.hop)
        return frames


def shifted(x: Tensor, count: int) -> list[Tensor]:
    """The views that a kernel of `count` taps sees, earliest first."""
    return [x[:, start : start + 1 - count or None] for start in range(count)]


def trim(x: Tensor, steps: int) -> Tensor:
    return x[:, steps:-steps] if steps else x
