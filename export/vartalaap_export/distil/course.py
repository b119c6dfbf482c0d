"""The vocoder learns from short crops of the teacher's speech, in the form that it is served in."""

from typing import NamedTuple

import torch
from torch import Tensor

from vartalaap_engine.contract import CONDITION_WIDTH, CONTEXT_STEPS
from vartalaap_export.distil.losses import SpectralLoss
from vartalaap_export.distil.recordings import Reel
from vartalaap_export.kokoro.generator import activated
from vartalaap_export.student.synthesiser import NOISE_STEPS
from vartalaap_export.student.vocoder import Vocoder

CROP_STEPS = 64
# The width of the noise that stands in for the served acoustic model's errors.
FEATURE_NOISE = 0.25


class Crops(NamedTuple):
    hidden: Tensor
    pitch_and_phase: Tensor
    # A step's number picks the noise.
    numbers: Tensor
    condition: Tensor
    audio: Tensor


def untrained_student(reel: Reel) -> Vocoder:
    student, heard = Vocoder(), activated(reel.hidden.float())
    student.mean.copy_(heard.mean(0))
    student.deviation.copy_(heard.std(0))
    return student


def draw(reel: Reel, size: int) -> Crops:
    """Short sentences get more than their share by length: they are the harder, and bots say many."""
    with reel.steps.device:
        sentences = (reel.speech.diff()[:, 0] + CROP_STEPS).float().multinomial(size, replacement=True)
        origin, steps = (reel.steps.cumsum(0) - reel.steps)[sentences, None], reel.steps[sentences, None]
        start, stop = reel.speech[sentences].chunk(2, dim=1)
        # Reaching past both ends gives first and last sounds as many turns as the others.
        earliest, latest = start - CROP_STEPS // 3, start.maximum(stop - 2 * CROP_STEPS // 3)
        first = earliest + (torch.rand(size, 1) * (latest - earliest)).long()
        first = first.minimum(steps - CROP_STEPS).clamp(min=0)
        numbers = first + torch.arange(-CONTEXT_STEPS, CROP_STEPS + CONTEXT_STEPS)
        numbers = numbers.clamp(min=0).minimum(steps - 1)
        places = origin + numbers
        return Crops(
            reel.hidden[places],
            reel.pitch_and_phase[places],
            numbers + torch.randint(NOISE_STEPS, (size, 1)),
            # Older reels have zeros after it.
            reel.condition[sentences, :CONDITION_WIDTH],
            reel.audio[places[:, CONTEXT_STEPS:-CONTEXT_STEPS]].flatten(1),
        )


def losses(student: Vocoder, batch: Crops, loss: SpectralLoss) -> dict[str, Tensor]:
    hidden = batch.hidden.float()
    if student.training:
        hidden = hidden + FEATURE_NOISE * (torch.rand_like(hidden) - 0.5)
    features, later = (
        torch.cat([hidden, batch.pitch_and_phase, (batch.numbers + shift)[:, :, None].float()], dim=2)
        for shift in (0, NOISE_STEPS // 2)
    )
    controls = student.control(features, batch.condition)
    audio, redrawn = student.play(controls, features), student.play(controls.detach(), later)
    with torch.autocast(audio.device.type, enabled=False):
        parts: dict[str, Tensor] = loss(audio, redrawn, batch.audio.float())
    return parts
