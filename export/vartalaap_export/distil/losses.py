"""How far the student's sound is from the teacher's, in spectra of several resolutions."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_engine.contract import SAMPLE_RATE

# Samples in a window, and mel bands. The shortest window tells one pulse of a high voice from the next.
RESOLUTIONS = ((2048, 160), (1024, 96), (512, 56), (128, 16), (48, 8))
# Below this the student's waveform can follow the teacher's, as their pulses have one phase.
LOCKED_HZ = 1500
LOCKED_WINDOW = 1024
SILENT_POWER = 1e-10
FINE_WEIGHT = 8.0
LOCKED_WEIGHT = 2.0
# By window: the frames and bins of a patch, across a few pulses or a few harmonics.
CONTRAST_PATCHES = {1024: (1, 16), 48: (25, 1)}
CONTRAST_WEIGHT = 0.5


class SpectralLoss(nn.Module):
    """An energy distance (Gritsenko and others, 2020): nearness to a second draw of the noise is penalised.

    A plain distance is least for the most regular sound, which buzzes where the teacher breathes.
    """

    def __init__(self) -> None:
        super().__init__()
        for window, bands in RESOLUTIONS:
            self.register_buffer(f"mel_{window}", _mel_filters(window, bands))

    def forward(self, audio: Tensor, redrawn: Tensor, target: Tensor) -> dict[str, Tensor]:
        mel = fine = locked = contrast = audio.new_zeros(())
        for (window, _), filters in zip(RESOLUTIONS, self.buffers(), strict=True):
            ours, again, theirs = (_short_time_spectra(each, window) for each in (audio, redrawn, target))
            powers = [_power(parts) for parts in (ours, again, theirs)]
            mel = mel + _energy_distance(*((each @ filters).log() / 2 for each in powers))
            fine = fine + _energy_distance(*(each.sqrt().sqrt() for each in powers))
            if patch := CONTRAST_PATCHES.get(window):
                contrast = contrast + _energy_distance(*(_contrast(each, patch) for each in powers))
            if window == LOCKED_WINDOW:
                bins = window * LOCKED_HZ // SAMPLE_RATE
                locked = (_compressed(ours[:, :, :bins]) - _compressed(theirs[:, :, :bins])).abs().mean()
        count = len(RESOLUTIONS)
        return {
            "mel": mel / count,
            "fine": FINE_WEIGHT * fine / count,
            "locked": LOCKED_WEIGHT * locked,
            "contrast": CONTRAST_WEIGHT * contrast,
        }


def _short_time_spectra(audio: Tensor, window: int) -> Tensor:
    """(batch, frames, bins, 2), scaled so that white noise keeps its power."""
    taper = torch.hann_window(window, device=audio.device) * (3 * window / 8) ** -0.5
    return torch.view_as_real(torch.fft.rfft(audio.unfold(1, window, window // 2) * taper))


def _power(parts: Tensor) -> Tensor:
    return parts[..., 0].square() + parts[..., 1].square() + SILENT_POWER


def _compressed(parts: Tensor) -> Tensor:
    """The same phase, at the square root of the magnitude."""
    return parts * (_power(parts) + 1e-7).sqrt().rsqrt()[..., None]


def _contrast(powers: Tensor, patch: tuple[int, int]) -> Tensor:
    """How far peaks stand out, wherever in the patch. The other losses blur those that are hard to place."""
    heard = powers[:, :, : powers.shape[2] * 2 // 3]
    return F.avg_pool2d(heard, patch).log() - 4 * F.avg_pool2d(heard.sqrt().sqrt(), patch).log()


def _energy_distance(ours: Tensor, again: Tensor, theirs: Tensor) -> Tensor:
    return (ours - theirs).abs().mean() - (ours - again).abs().mean()


def _mel_filters(window: int, bands: int) -> Tensor:
    mels = (torch.linspace(0, SAMPLE_RATE / 2, window // 2 + 1) / 1000).log1p()
    triangles = (1 - (mels[:, None] / mels[-1] * (bands - 1) - torch.arange(bands)).abs()).clamp(min=0)
    return triangles / triangles.sum(0)
