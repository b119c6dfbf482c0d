"""The second half of the acoustic model: from one encoding per frame to the generator's input."""

import torch
from torch import Tensor, nn

from vartalaap_export.kokoro.layers import (
    STYLE,
    BiLstm,
    StyledBlock,
    masked_mean,
    padding_mask,
    picked,
    repeated,
)
from vartalaap_export.kokoro.phonemes import with_style
from vartalaap_export.kokoro.source import running_phase

# The predicted pitch passes through such low values only on its way into and out of voicing.
LOWEST_SPOKEN_HZ = 50.0


class Curve(nn.Module):
    """Predicts pitch or energy, at two steps a frame."""

    def __init__(self) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(
            [StyledBlock(512, 512), StyledBlock(512, 256, upsample=True), StyledBlock(256, 256)]
        )
        self.project = nn.Linear(256, 1)

    def forward(self, x: Tensor, style: Tensor, mask: Tensor) -> Tensor:
        for block in self.blocks:
            x, mask = block(x, style, mask)
        curve: Tensor = self.project(x) * mask
        return curve


def bend(pitch: Tensor, semitones: Tensor, pitch_range: Tensor) -> Tensor:
    """Shifts the melody, and widens or flattens it around its mean."""
    spoken = (pitch > LOWEST_SPOKEN_HZ).to(pitch.dtype)
    log_pitch = pitch.clamp(min=LOWEST_SPOKEN_HZ).log()
    # Bounded, so that glides into voicing are not taken for melody.
    excursion = (log_pitch - masked_mean(log_pitch, spoken)).clamp(-0.35, 0.7)
    return pitch * 2 ** (semitones / 12) * (excursion * (pitch_range - 1)).exp()


def hurried(x: Tensor, mask: Tensor, hurry: Tensor) -> tuple[Tensor, Tensor]:
    """Reads each row `hurry` times as fast, between steps where need be. What is freed becomes padding."""
    last = mask.sum(1) - 1
    positions = torch.arange(x.shape[1], device=x.device) * hurry
    before, after = (picked(x, torch.minimum(positions.floor() + ahead, last).long()) for ahead in (0, 1))
    between = before + (after - before) * (positions - positions.floor())[:, :, None]
    return between, (positions <= last)[:, :, None].to(mask.dtype)


class FrameModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lstm = BiLstm(512 + STYLE)
        self.pitch = Curve()
        self.energy = Curve()
        self.pitch_per_frame = nn.Conv1d(1, 1, 3, stride=2, padding=1)
        self.energy_per_frame = nn.Conv1d(1, 1, 3, stride=2, padding=1)
        self.reminder = nn.Linear(512, 64)
        self.encode = StyledBlock(514, 1024)
        self.decode = nn.ModuleList(
            [*(StyledBlock(1090, 1024) for _ in range(3)), StyledBlock(1090, 512, upsample=True)]
        )

    def forward(
        self,
        encodings: Tensor,
        lengths: Tensor,
        style: Tensor,
        semitones: Tensor,
        pitch_range: Tensor,
        hurry: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Returns the features, two steps a frame, and their mask.

        `encodings` is (batch, frames, 1024) and `semitones` (batch, frames).
        The features are 512 hidden channels, the pitch in Hz, its phase in cycles, and the step's number.
        """
        timbre, prosody_style = style[:, :STYLE], style[:, STYLE:]
        prosody, content = encodings.chunk(2, dim=2)
        mask = padding_mask(lengths, semitones)

        prosody = self.lstm(with_style(prosody, prosody_style), mask)
        pitch = self.pitch(prosody, prosody_style, mask)
        pitch = bend(pitch, repeated(semitones[:, :, None]), pitch_range[:, None])
        energy = self.energy(prosody, prosody_style, mask)

        curves = [self.pitch_per_frame(pitch.transpose(1, 2)), self.energy_per_frame(energy.transpose(1, 2))]
        curves = [curve.transpose(1, 2) for curve in curves]
        x, mask = self.encode(torch.cat([content, *curves], dim=2), timbre, mask)
        reminders = torch.cat([self.reminder(content), *curves], dim=2)
        for block in self.decode:
            x, mask = block(torch.cat([x, reminders], dim=2), timbre, mask)
        x, mask = hurried(torch.cat([x, pitch], dim=2), mask, hurry)
        phase = running_phase(x[:, :, -1])[:, :, None]
        return torch.cat([x, phase, torch.ones_like(phase).cumsum(1) - 1], dim=2), mask
