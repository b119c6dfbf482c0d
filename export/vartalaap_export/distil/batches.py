"""Short crops of the recordings, in the form that the vocoder is served in."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from vartalaap_engine.contract import CONTEXT_STEPS
from vartalaap_export.distil.recordings import Recording
from vartalaap_export.student.synthesiser import NOISE_STEPS
from vartalaap_export.student.vocoder import summarise

CROP_STEPS = 64


class Batch(NamedTuple):
    features: Tensor
    condition: Tensor
    audio: Tensor

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))


def excerpt(recording: Recording, steps: range, noise_offset: int = 0) -> Batch:
    """A batch of one. Beyond either end of the recording, its last step is repeated."""
    numbers = torch.arange(steps.start - CONTEXT_STEPS, steps.stop + CONTEXT_STEPS)
    places = numbers.clamp(0, len(recording.audio) - 1)
    columns = [recording.hidden[places], recording.pitch_and_phase[places], places[:, None] + noise_offset]
    pitch = recording.pitch_and_phase[None, :, 0]
    return Batch(
        torch.cat(columns, dim=1)[None],
        torch.cat([recording.timbre[None], summarise(pitch, torch.ones_like(pitch))], dim=1),
        recording.audio[places[CONTEXT_STEPS:-CONTEXT_STEPS]].float().reshape(1, -1),
    )


def random_batch(recordings: Sequence[Recording], size: int, random: Random) -> Batch:
    """Short recordings get more than their share by length: they are the harder, and bots say many."""
    weights = [stop - start + CROP_STEPS for start, stop in (recording.speech for recording in recordings)]
    crops = []
    for recording in random.choices(recordings, weights, k=size):
        start, stop = recording.speech
        # Reaching past both ends gives first and last sounds as many turns as the others.
        first = random.randrange(start - CROP_STEPS // 3, max(start, stop - 2 * CROP_STEPS // 3))
        first = max(0, min(first, len(recording.audio) - CROP_STEPS))
        crops.append(excerpt(recording, range(first, first + CROP_STEPS), random.randrange(NOISE_STEPS)))
    return Batch(*map(torch.cat, zip(*crops, strict=True)))
