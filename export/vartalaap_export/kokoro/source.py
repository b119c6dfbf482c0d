"""The harmonic source that excites the generator, and the short Fourier transform around the generator."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_engine.contract import SAMPLE_RATE, STEP_SAMPLES

FFT = 20
HOP = 5
BINS = FFT // 2 + 1
HARMONICS = 9
VOICED_HZ = 10.0
STEPS_PER_SECOND = SAMPLE_RATE / STEP_SAMPLES


def running_phase(pitch: Tensor) -> Tensor:
    """The fundamental's phase in cycles at the middle of each step, less whole turns.

    A plain float32 sum would lose the fraction within seconds, and TensorRT has no float64.
    So the sum is split into multiples of 1/64, which add exactly, and small remainders.
    """
    turns = pitch / STEPS_PER_SECOND
    coarse = (turns * 64).round() / 64
    whole = coarse.cumsum(-1)
    return whole - whole.floor() + (turns - coarse).cumsum(-1)


def cycles_by_sample(pitch: Tensor, phase: Tensor) -> Tensor:
    """The phase with a last axis of samples. It runs straight from the middle of one step to the next's."""
    offsets = (torch.arange(STEP_SAMPLES, device=pitch.device) + 0.5) / STEP_SAMPLES - 0.5
    following = torch.cat([pitch[:, :, 1:], pitch[:, :, -1:]], dim=2)
    hertz = torch.where(offsets < 0, pitch[..., None], following[..., None])
    return phase[..., None] + offsets * hertz / STEPS_PER_SECOND


def fourier_basis() -> Tensor:
    """Hann-windowed cosines, then negated sines, as convolution kernels."""
    time = torch.arange(FFT, dtype=torch.float64, device="cpu")
    angles = 2 * math.pi * time[:BINS, None] * time / FFT
    window = torch.sin(math.pi * time / FFT) ** 2
    return (torch.cat([angles.cos(), -angles.sin()]) * window)[:, None].float()


class Source(nn.Module):
    analysis: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.mix = nn.Linear(HARMONICS, 1)
        self.register_buffer("analysis", fourier_basis(), persistent=False)

    def forward(self, pitch: Tensor, phase: Tensor) -> Tensor:
        """Magnitudes, then angles, of the source: 60 columns a step, and one more."""
        wave = F.pad(self._wave(pitch, phase), [FFT // 2, FFT // 2], mode="reflect")
        real, imaginary = F.conv1d(wave, self.analysis, stride=HOP).chunk(2, dim=1)
        magnitude = (real * real + imaginary * imaginary).sqrt()
        # Where a part is zero but for rounding, the angle would differ from one runtime to the next.
        real = torch.where(real.abs() < 1e-7, 1e-9, real)
        imaginary = torch.where(imaginary.abs() < 1e-7, 0.0, imaginary)
        half_turn = torch.where(imaginary < 0, -math.pi, math.pi) * (real < 0)
        return torch.cat([magnitude, (imaginary / real).atan() + half_turn], dim=1)

    def _wave(self, pitch: Tensor, phase: Tensor) -> Tensor:
        cycles = cycles_by_sample(pitch, phase)
        harmonics = 2 * math.pi * torch.arange(1, HARMONICS + 1, device=pitch.device)
        amplitude = 0.1 * (pitch > VOICED_HZ)[..., None, None]
        wave: Tensor = self.mix(amplitude * (cycles[..., None] * harmonics).sin()).tanh()
        return wave.flatten(2)


class Synthesis(nn.Module):
    """The inverse transform, 1.5 times `torch.istft` as in the published model."""

    basis: Tensor

    def __init__(self) -> None:
        super().__init__()
        mirrored_bins = torch.tensor([1.0, *[2.0] * (BINS - 2), 1.0] * 2, device="cpu")
        self.register_buffer("basis", fourier_basis() * mirrored_bins[:, None, None] / FFT, persistent=False)

    def forward(self, spectrum: Tensor) -> Tensor:
        magnitude, angle = spectrum[:, :BINS].exp(), spectrum[:, BINS:].sin()
        parts = torch.cat([magnitude * angle.cos(), magnitude * angle.sin()], dim=1)
        return F.conv_transpose1d(parts, self.basis, stride=HOP, padding=FFT // 2)[:, 0]
