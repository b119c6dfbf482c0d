"""Kokoro as published, a whole sentence at a time: what streaming is fitted to and judged against."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from vartalaap_engine.contract import STEP_SAMPLES
from vartalaap_engine.timing import frames_per_phoneme, hurried_steps, hurry_for
from vartalaap_export.kokoro.generator import SnakeConv, snake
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
        """Of each step, in dB of full scale."""
        power = torch.tensor(self.samples).reshape(-1, STEP_SAMPLES).square().mean(1)
        return 10 * (power + 1e-12).log10()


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
        hurry = hurry_for(speed)
        durations = frames_per_phoneme(predicted[0].cpu().numpy(), speed / hurry, np.zeros(len(ids) + 2))
        frames = encodings.repeat_interleave(torch.tensor(durations), dim=1)
        features, _ = model.frames(
            frames,
            torch.tensor([[frames.shape[1]]]),
            voice,
            torch.full(frames.shape[:2], semitones),
            torch.tensor([[pitch_range]]),
            torch.tensor([[hurry]]),
        )
    return durations, features[:, : hurried_steps(frames.shape[1], hurry)]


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
    """Speaks phoneme ids in one style row, with the model's own silence before and after.

    `quick` is for thousands of sentences. It compiles the generator's activations, which needs a C++
    compiler, and convolves in bfloat16 where the device has it.
    """
    device = model.generator.spectrum.weight.device
    durations, features = features_for(model, ids, style, speed, semitones, pitch_range)
    timbre = torch.tensor(style[None, :STYLE], device=device)
    measured: list[Tensor] = []
    norm_and_snake = _compiled_norm_and_snake() if quick else _norm_and_snake

    def activate(x: Tensor, layer: SnakeConv) -> Tensor:
        with torch.autocast(device.type, enabled=False):
            gain, offset = layer.affine.gain_and_offset(timbre)
            x, statistics = norm_and_snake(x, gain.mT, offset.mT, layer.alpha)
        measured.append(statistics)
        return x

    with torch.autocast(device.type, torch.bfloat16, enabled=quick and has_bfloat16(device)):
        samples = model.generator(features, activate, windowed=False)
    return Sentence(samples[0].cpu().numpy(), durations, features[0].cpu(), torch.cat(measured, dim=1).cpu())


def has_bfloat16(device: torch.device) -> bool:
    return device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()


def _norm_and_snake(x: Tensor, gain: Tensor, offset: Tensor, alpha: Tensor) -> tuple[Tensor, Tensor]:
    exact = x.float()
    mean = exact.mean(2, keepdim=True)
    deviation = ((exact - mean).square().mean(2, keepdim=True) + EPSILON).sqrt()
    activated = snake((exact - mean) * (gain / deviation) + offset, alpha)
    return activated.to(x.dtype), torch.stack([mean.flatten(), deviation.log().flatten()])


@cache
def _compiled_norm_and_snake() -> Callable[[Tensor, Tensor, Tensor, Tensor], tuple[Tensor, Tensor]]:
    # Its inputs have more layouts than the default limit, past which it would run uncompiled.
    torch._dynamo.config.recompile_limit = 64
    return torch.compile(_norm_and_snake, dynamic=True)
