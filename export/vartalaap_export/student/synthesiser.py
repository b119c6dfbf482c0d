"""Turns each step's controls into sound: filtered pulses, filtered noise, and quick bursts of noise."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_engine.contract import SAMPLE_RATE, STEP_SAMPLES
from vartalaap_export.kokoro.source import VOICED_HZ, cycles_by_sample
from vartalaap_export.student.fourier import Complex, Frames, parts_of, product, trim

HIGHEST_HARMONIC_HZ = 11_800
ENVELOPE_POINTS = 160
# The teacher is driven by its first harmonics, so these are also shaped by number and not only by frequency.
NUMBERED_HARMONICS = 16
BURSTS_PER_STEP = 4
BURST_POINTS = 24
# The noise is a fixed loop, so that a window's sound does not depend on where it starts.
NOISE_STEPS = 256
# Shimmer is alike over this many bins, which keeps each pulse short, and steps, which keeps it from rasping.
SHIMMER_BINS, SHIMMER_STEPS = 10, 4
CONTROL_WIDTHS = {
    "envelopes": 5 * ENVELOPE_POINTS,
    "numbered": 3 * NUMBERED_HARMONICS,
    "bursts": BURSTS_PER_STEP * BURST_POINTS,
    "pulsing": 4,
}


class Synthesiser(nn.Module):
    """It has nothing to learn. Controls reach one step beyond the sound on each side, and pitch two."""

    hertz: Tensor
    to_bins: Tensor
    to_burst_bins: Tensor
    noise: Tensor
    burst_noise: Tensor
    shimmer: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.frames = Frames(STEP_SAMPLES, overlap=3)
        self.burst_frames = Frames(STEP_SAMPLES // BURSTS_PER_STEP, overlap=2)
        seeded = torch.Generator().manual_seed(0)
        buffers = {
            "hertz": torch.linspace(0, SAMPLE_RATE / 2, self.frames.bins),
            "to_bins": _interpolation(ENVELOPE_POINTS, self.frames.bins),
            "to_burst_bins": _interpolation(BURST_POINTS, self.burst_frames.bins),
            "noise": _noise_loop(self.frames, seeded),
            "burst_noise": _noise_loop(self.burst_frames, seeded),
            "shimmer": _shimmer_loop(self.frames.bins, seeded),
        }
        for name, buffer in buffers.items():
            self.register_buffer(name, buffer, persistent=False)

    def forward(self, controls: Tensor, pitch: Tensor, phase: Tensor, step_numbers: Tensor) -> Tensor:
        """Samples as (batch, steps, samples). `pitch` and `phase` are (batch, steps)."""
        envelopes, numbered, bursts, pulsing = torch.split(controls, [*CONTROL_WIDTHS.values()], dim=2)
        *voice, hiss, shimmer = (part @ self.to_bins for part in torch.split(envelopes, ENVELOPE_POINTS, 2))
        cycles = cycles_by_sample(pitch[:, None], phase[:, None])[:, 0]
        angles = 2 * math.pi * (cycles - cycles.round())
        voiced = (pitch > VOICED_HZ)[:, :, None].to(pitch.dtype)
        pitch = pitch.clamp(min=VOICED_HZ)[:, :, None]

        harmonic = (self.hertz / trim(pitch, 1)).round().clamp(max=NUMBERED_HARMONICS - 1).long()
        level, real, imaginary = (
            by_frequency + by_number.gather(2, harmonic)
            for by_frequency, by_number in zip(
                voice, torch.split(numbered, NUMBERED_HARMONICS, 2), strict=True
            )
        )
        pulses = self.frames.analyse(_pulse_train(angles, pitch) * voiced)
        places = step_numbers.long() % NOISE_STEPS
        noise = F.embedding(places, self.noise) * _twice(_gain(hiss))
        # The teacher's upper harmonics are sharp in time and in frequency, but their phases wander.
        depth = _gain(shimmer)
        wander, aside = (part * depth for part in parts_of(F.embedding(places, self.shimmer)))
        response = product(_direction(1 + real, imaginary), (_gain(level) + wander, aside))
        sound = self.frames.synthesise(torch.cat(product(parts_of(pulses), response), dim=2) + noise)

        # Breath comes in puffs, in time with the pulses.
        shape = 2 * (trim(pulsing, 1) / 2).tanh() * trim(voiced, 2)
        return sound + self._bursts(bursts, places) * _puffs(trim(angles, 2), shape)

    def _bursts(self, controls: Tensor, places: Tensor) -> Tensor:
        batch = controls.shape[0]
        gains = _gain(controls.reshape(batch, -1, BURST_POINTS) @ self.to_burst_bins)
        noise = F.embedding(places, self.burst_noise).reshape(batch, -1, 2 * self.burst_frames.bins)
        sound = self.burst_frames.synthesise(noise * _twice(gains))
        return sound[:, BURSTS_PER_STEP - 1 : -BURSTS_PER_STEP].reshape(batch, -1, STEP_SAMPLES)


def _pulse_train(angles: Tensor, pitch: Tensor) -> Tensor:
    """The sum of all harmonics' cosines, in closed form, at a power of one."""
    count = (HIGHEST_HARMONIC_HZ / pitch).floor()
    half = angles.abs().clamp(min=1e-6) / 2
    return (((2 * count + 1) * half).sin() / half.sin() - 1) / (2 * count).sqrt()


def _puffs(angles: Tensor, shape: Tensor) -> Tensor:
    """A gain whose logarithm has two harmonics of the pitch."""
    a, b, c, d = torch.split(shape, 1, dim=2)
    cosine, sine = angles.cos(), angles.sin()
    return (cosine * (a + c * cosine + d * sine) + b * sine).exp()


def _direction(real: Tensor, imaginary: Tensor) -> Complex:
    """A filter's phase is given as a direction, which unlike an angle has no jump to learn."""
    length = (real * real + imaginary * imaginary + 0.01).sqrt()
    return real / length, imaginary / length


def _gain(control: Tensor) -> Tensor:
    """Zero is about the level of speech."""
    return (2 * control - 5).clamp(max=3).exp()


def _twice(gain: Tensor) -> Tensor:
    return torch.cat([gain, gain], dim=2)


def _interpolation(points: int, bins: int) -> Tensor:
    """From points that lie closer together at low frequencies, as the ear's do, to even bins."""
    warped = torch.linspace(0, 8, bins).log1p()
    places = warped / warped[-1] * (points - 1)
    return (1 - (places - torch.arange(points)[:, None]).abs()).clamp(min=0)


def _noise_loop(frames: Frames, seeded: torch.Generator) -> Tensor:
    """The spectra of white noise, a row for each step."""
    noise = torch.randn(1, NOISE_STEPS * STEP_SAMPLES // frames.hop, frames.hop, generator=seeded)
    return frames.analyse(torch.cat([noise, noise[:, : frames.overlap - 1]], dim=1)).reshape(NOISE_STEPS, -1)


def _shimmer_loop(bins: int, seeded: torch.Generator) -> Tensor:
    """Random complex gains that are smooth across time and frequency, a row for each step."""
    kernel = torch.hann_window(2 * SHIMMER_STEPS).outer(torch.hann_window(2 * SHIMMER_BINS))
    white = torch.randn(2, 1, NOISE_STEPS, bins + kernel.shape[1] - 1, generator=seeded)
    looped = torch.cat([white, white[:, :, : len(kernel) - 1]], dim=2)
    return torch.cat([*F.conv2d(looped, (kernel / kernel.norm())[None, None])[:, 0]], dim=1)
