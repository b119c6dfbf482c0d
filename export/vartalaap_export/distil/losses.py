"""How far the student's sound is from the teacher's, in spectra of several resolutions."""

import torch
from torch import Tensor, nn

from vartalaap_engine.contract import SAMPLE_RATE

# Samples in a window, and mel bands.
RESOLUTIONS = ((2048, 160), (1024, 96), (512, 56), (128, 16))
# Below this the student's waveform can follow the teacher's, as their pulses have one phase.
LOCKED_HZ = 1500
LOCKED_WINDOW = 1024
SILENT_POWER = 1e-10
FINE_WEIGHT = 8.0
LOCKED_WEIGHT = 2.0
# At 1, the student would cover every doubt with noise, and blur the upper harmonics.
REPULSION = 0.5


class SpectralLoss(nn.Module):
    """An energy distance (Gritsenko and others, 2020): nearness to a second draw of the noise is penalised.

    A plain distance is least for the most regular sound, which buzzes where the teacher breathes.
    """

    def __init__(self) -> None:
        super().__init__()
        for window, bands in RESOLUTIONS:
            self.register_buffer(f"mel_{window}", _mel_filters(window, bands))

    def forward(self, audio: Tensor, redrawn: Tensor, target: Tensor) -> dict[str, Tensor]:
        mel = fine = locked = audio.new_zeros(())
        for (window, _), filters in zip(RESOLUTIONS, self.buffers(), strict=True):
            ours, again, theirs = (short_time_spectra(each, window) for each in (audio, redrawn, target))
            powers = [power(parts) for parts in (ours, again, theirs)]
            mel = mel + _energy_distance(*((each @ filters).log() / 2 for each in powers))
            fine = fine + _energy_distance(*(each.sqrt().sqrt() for each in powers))
            if window == LOCKED_WINDOW:
                bins = window * LOCKED_HZ // SAMPLE_RATE
                locked = (compressed(ours[:, :, :bins]) - compressed(theirs[:, :, :bins])).abs().mean()
        count = len(RESOLUTIONS)
        return {"mel": mel / count, "fine": FINE_WEIGHT * fine / count, "locked": LOCKED_WEIGHT * locked}


def short_time_spectra(audio: Tensor, window: int) -> Tensor:
    """(batch, frames, bins, 2), scaled so that white noise keeps its power."""
    taper = torch.hann_window(window, device=audio.device) * (3 * window / 8) ** -0.5
    return torch.view_as_real(torch.fft.rfft(audio.unfold(1, window, window // 2) * taper))


def power(parts: Tensor) -> Tensor:
    return parts[..., 0].square() + parts[..., 1].square() + SILENT_POWER


def compressed(parts: Tensor) -> Tensor:
    """The same phase, at the square root of the magnitude."""
    return parts * (power(parts) + 1e-7).sqrt().rsqrt()[..., None]


def _energy_distance(ours: Tensor, again: Tensor, theirs: Tensor) -> Tensor:
    return (ours - theirs).abs().mean() - REPULSION * (ours - again).abs().mean()


def _mel_filters(window: int, bands: int) -> Tensor:
    mels = (torch.linspace(0, SAMPLE_RATE / 2, window // 2 + 1) / 1000).log1p()
    triangles = (1 - (mels[:, None] / mels[-1] * (bands - 1) - torch.arange(bands)).abs()).clamp(min=0)
    return triangles / triangles.sum(0)
