"""Kokoro as published, a whole sentence at a time: what streaming is fitted to and judged against."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from vartalaap_engine.timing import frames_per_phoneme, hurried_steps, hurry_for
from vartalaap_export.kokoro.layers import STYLE, StyleAffine, masked_moments
from vartalaap_export.weights import Kokoro


@dataclass
class Sentence:
    samples: NDArray[np.float32]
    durations: NDArray[np.int64]
    features: Tensor
    # For each channel of each of the generator's norms: (2, channels), means and then log deviations.
    statistics: Tensor


@torch.no_grad()
def speak_whole(
    model: Kokoro,
    ids: list[int],
    style: NDArray[np.float32],
    *,
    speed: float = 1.0,
    semitones: float = 0.0,
    pitch_range: float = 1.0,
    bfloat16: bool = False,
) -> Sentence:
    """Speaks phoneme ids in one style row, with the model's own silence before and after.

    `bfloat16` applies to the generator's convolutions, and halves the time on CPUs that have it.
    """
    voice = torch.tensor(style)[None]
    encodings, predicted = model.phonemes(torch.tensor([[0, *ids, 0]]), torch.tensor([[len(ids) + 2]]), voice)
    hurry = hurry_for(speed)
    durations = torch.tensor(frames_per_phoneme(predicted[0].numpy(), speed / hurry, np.zeros(len(ids) + 2)))
    frames = encodings.repeat_interleave(durations, dim=1)
    features, _ = model.frames(
        frames,
        durations.sum().reshape(1, 1),
        voice,
        torch.full(frames.shape[:2], semitones),
        torch.tensor([[pitch_range]]),
        torch.tensor([[hurry]]),
    )
    features = features[:, :, : hurried_steps(frames.shape[1], hurry)]
    measured: list[Tensor] = []

    def normalise(x: Tensor, affine: StyleAffine) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            x = x.float()
            mean, deviation = masked_moments(x, torch.ones_like(x[:, :1]))
            measured.append(torch.stack([mean.flatten(), deviation.log().flatten()]))
            scale, shift = affine.scale_and_shift(voice[:, :STYLE], mean, deviation)
            return shift.addcmul(x, scale)

    with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
        samples = model.generator(features, normalise, windowed=False)
    return Sentence(samples[0].numpy(), durations.numpy(), features[0], torch.cat(measured, dim=1))
