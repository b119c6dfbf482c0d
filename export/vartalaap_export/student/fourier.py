"""Short-time Fourier transforms: FFTs in training, and matrix products for runtimes, which lack them."""

import math

import torch
from torch import Tensor, nn

from vartalaap_export.kokoro.layers import shifted

# Real and imaginary parts, as ONNX has no complex numbers.
Complex = tuple[Tensor, Tensor]


class Frames(nn.Module):
    """Frames of `overlap` hops. A spectrum is its real parts, and then its imaginary ones.

    Signals come as (batch, hops, samples). Nothing is padded, so each direction loses `overlap - 1` hops.
    Phases count from a frame's middle. Its even part then gives the real parts and its odd part the
    imaginary ones, which halves the matrices.
    """

    window: Tensor
    turns: Tensor
    analysis: Tensor
    synthesis: Tensor

    def __init__(self, hop: int, overlap: int) -> None:
        super().__init__()
        self.hop, self.overlap = hop, overlap
        size = hop * overlap
        self.middle = size // 2
        self.bins = self.middle + 1
        # The squares of either window add up to a constant.
        window = torch.sin(math.pi * (torch.arange(size) + 0.5) / size) ** min(overlap - 1, 2)
        turns = (math.pi * (size - 1) / size * torch.arange(self.bins).double()).remainder(2 * math.pi)
        self.register_buffer("window", window / window.norm(), persistent=False)
        self.register_buffer("turns", turns.float(), persistent=False)
        self.register_buffer("analysis", self._fft(torch.eye(self.middle, size)), persistent=False)
        synthesis = self._inverse_fft(torch.eye(2 * self.bins))[:, : self.middle]
        self.register_buffer("synthesis", synthesis, persistent=False)

    def analyse(self, signal: Tensor) -> Tensor:
        frames = torch.cat(shifted(signal, self.overlap), dim=2)
        return self._fft(frames) if self.training else self._folded(frames)

    def synthesise(self, spectra: Tensor) -> Tensor:
        frames = self._inverse_fft(spectra) if self.training else self._unfolded(spectra)
        parts = torch.split(frames, self.hop, dim=2)
        signal, *others = (shifted(part, self.overlap)[-1 - place] for place, part in enumerate(parts))
        return sum(others, signal)

    def _fft(self, frames: Tensor) -> Tensor:
        real, imaginary = torch.view_as_real(torch.fft.rfft(frames * self.window)).unbind(-1)
        return torch.cat(product((real, imaginary), (self.turns.cos(), self.turns.sin())), dim=-1)

    def _inverse_fft(self, spectra: Tensor) -> Tensor:
        turned = torch.stack(product(parts_of(spectra), (self.turns.cos(), -self.turns.sin())), dim=-1)
        frames: Tensor = torch.fft.irfft(torch.view_as_complex(turned)) * (self.window * self.hop)
        return frames

    def _folded(self, frames: Tensor) -> Tensor:
        early, late = frames[:, :, : self.middle], frames[:, :, self.middle :].flip(2)
        cosines, sines = self.analysis[:, : self.bins], self.analysis[:, self.bins :]
        return torch.cat([(early + late) @ cosines, (early - late) @ sines], dim=2)

    def _unfolded(self, spectra: Tensor) -> Tensor:
        even = spectra[:, :, : self.bins] @ self.synthesis[: self.bins]
        odd = spectra[:, :, self.bins :] @ self.synthesis[self.bins :]
        return torch.cat([even + odd, (even - odd).flip(2)], dim=2)


def parts_of(spectra: Tensor) -> Complex:
    real, imaginary = torch.split(spectra, spectra.shape[-1] // 2, dim=-1)
    return real, imaginary


def product(x: Complex, y: Complex) -> Complex:
    return x[0] * y[0] - x[1] * y[1], x[0] * y[1] + x[1] * y[0]


def trim(x: Tensor, steps: int) -> Tensor:
    return x[:, steps:-steps] if steps else x
