"""Kokoro as published, a whole sentence at a time: what the service learns from and is judged against."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from vartalaap_engine.timing import frames_per_phoneme, hurried_steps, hurry_for
from vartalaap_export.kokoro.generator import Generator, norm_and_snake
from vartalaap_export.kokoro.layers import STYLE
from vartalaap_export.weights import Kokoro


@dataclass
class Sentence:
    samples: NDArray[np.float32]
    durations: NDArray[np.int64]
    features: Tensor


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
    quick: bool = False,
) -> Sentence:
    """Speaks phoneme ids in one style row, with the model's own silence before and after."""
    durations, features = features_for(model, ids, style, speed, semitones=0.0, pitch_range=1.0)
    inputs = features, torch.tensor(style[None, :STYLE], device=features.device)
    samples = generate_quickly(model.generator, *inputs) if quick else model.generator(*inputs)
    return Sentence(samples[0].cpu().numpy(), durations, features[0].cpu())


def generate_quickly(
    generator: Generator, features: Tensor, timbre: Tensor, share: Tensor | float = 1
) -> Tensor:
    """Compiles the activations, which needs a C++ compiler, and convolves in 16 bits where that is faster."""
    with torch.autocast(features.device.type, enabled=has_half_precision(features.device)):
        samples: Tensor = generator(features, timbre, partial(_compiled_norm_and_snake(), share=share))
    return samples


def has_half_precision(device: torch.device) -> bool:
    return device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()


@cache
def _compiled_norm_and_snake() -> Callable[..., Tensor]:
    # Its inputs have more layouts than the default limit, past which it would run uncompiled.
    torch._dynamo.config.recompile_limit = 64
    return torch.compile(norm_and_snake, dynamic=True)
