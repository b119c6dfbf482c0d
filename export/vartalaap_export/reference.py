"""Kokoro as published, a whole sentence at a time: what the service learns from and is judged against."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from vartalaap_engine.contract import STEP_SAMPLES
from vartalaap_engine.timing import frames_per_phoneme, hurried_steps, hurry_for
from vartalaap_export.kokoro.generator import Generator, SnakeConv, snake
from vartalaap_export.kokoro.layers import EPSILON, STYLE
from vartalaap_export.weights import Kokoro


@dataclass
class Sentence:
    samples: NDArray[np.float32]
    durations: NDArray[np.int64]
    features: Tensor
    # For each channel of each of the generator's norms: (2, channels), means and then log deviations.
    statistics: Tensor

    @property
    def levels(self) -> Tensor:
        return step_levels(torch.tensor(self.samples).reshape(-1, STEP_SAMPLES))


def step_levels(audio: Tensor) -> Tensor:
    """In dB of full scale, from a row of samples for each step."""
    return 10 * (audio.float().square().mean(1) + 1e-12).log10()


def frames_at(speed: float, predicted: NDArray[np.float32]) -> NDArray[np.int64]:
    return frames_per_phoneme(predicted, speed / hurry_for(speed), np.zeros(len(predicted)))


def features_for(
    model: Kokoro,
    ids: list[int],
    style: NDArray[np.float32],
    speed: float,
    semitones: float,
    pitch_range: float,
) -> tuple[NDArray[np.int64], Tensor]:
    """Each phoneme's frames, and the generator's input as a batch of one."""
    with model.generator.spectrum.weight.device:
        voice = torch.tensor(style)[None]
        encodings, predicted = model.phonemes(
            torch.tensor([[0, *ids, 0]]), torch.tensor([[len(ids) + 2]]), voice
        )
        durations, hurry = frames_at(speed, predicted[0].numpy(force=True)), hurry_for(speed)
        return durations, features_from(model, encodings, durations, voice, semitones, pitch_range, hurry)


def features_from(
    model: Kokoro,
    encodings: Tensor,
    durations: NDArray[np.int64],
    voice: Tensor,
    semitones: float = 0.0,
    pitch_range: float = 1.0,
    hurry: float = 1.0,
) -> Tensor:
    frames = encodings.repeat_interleave(torch.tensor(durations), dim=1)
    features: Tensor = model.frames(
        frames,
        torch.tensor([[frames.shape[1]]]),
        voice,
        torch.full(frames.shape[:2], semitones),
        torch.tensor([[pitch_range]]),
        torch.tensor([[hurry]]),
    )[0]
    return features[:, : hurried_steps(frames.shape[1], hurry)]


@torch.no_grad()
def speak_whole(
    model: Kokoro,
    ids: list[int],
    style: NDArray[np.float32],
    *,
    speed: float = 1.0,
    semitones: float = 0.0,
    pitch_range: float = 1.0,
    quick: bool = False,
) -> Sentence:
    """Speaks phoneme ids in one style row, with the model's own silence before and after."""
    durations, features = features_for(model, ids, style, speed, semitones, pitch_range)
    timbre = torch.tensor(style[None, :STYLE], device=features.device)
    samples, statistics = generate(model.generator, features, timbre, quick=quick)
    return Sentence(samples[0].cpu().numpy(), durations, features[0].cpu(), statistics[0].cpu())


def generate(
    generator: Generator, features: Tensor, timbre: Tensor, share: Tensor | float = 1, *, quick: bool = False
) -> tuple[Tensor, Tensor]:
    """Each row's samples and statistics. All but the first `share` of a row is padding.

    `quick` is for thousands of sentences. It compiles the activations, which needs a C++ compiler, and
    convolves in 16 bits where that is faster.
    """
    device, measured = features.device, []
    norm_and_snake = _compiled_norm_and_snake() if quick else _norm_and_snake

    def activate(x: Tensor, layer: SnakeConv) -> Tensor:
        with torch.autocast(device.type, enabled=False):
            gain, offset = layer.affine.gain_and_offset(timbre)
            x, statistics = norm_and_snake(x.mT.contiguous(), gain, offset, layer.alpha.flatten(), share)
        measured.append(statistics)
        return x.mT

    with torch.autocast(device.type, enabled=quick and has_half_precision(device)):
        return generator(features, activate, windowed=False), torch.cat(measured, dim=2)


def has_half_precision(device: torch.device) -> bool:
    return device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()


def _norm_and_snake(
    x: Tensor, gain: Tensor, offset: Tensor, alpha: Tensor, share: Tensor | float
) -> tuple[Tensor, Tensor]:
    """`x` is (batch, time, channels)."""
    mask = torch.arange(x.shape[1], device=x.device)[None, :, None] < share * x.shape[1]
    weights = mask / mask.sum(1, keepdim=True)
    mean = (x.float() * weights).sum(1, keepdim=True)
    centred = x.float() - mean
    deviation = ((centred.square() * weights).sum(1, keepdim=True) + EPSILON).sqrt()
    activated = snake(centred * (gain / deviation) + offset, alpha) * mask
    return activated.to(x.dtype), torch.cat([mean, deviation.log()], dim=1)


@cache
def _compiled_norm_and_snake() -> Callable[..., tuple[Tensor, Tensor]]:
    # Its inputs have more layouts than the default limit, past which it would run uncompiled.
    torch._dynamo.config.recompile_limit = 64
    return torch.compile(_norm_and_snake, dynamic=True)
