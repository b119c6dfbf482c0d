"""Kokoro speaks many prompts at once, which is what keeps a GPU busy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from vartalaap_engine.contract import STEP_SAMPLES, TIMBRE_WIDTH
from vartalaap_engine.timing import hurry_for
from vartalaap_export.kokoro.layers import picked
from vartalaap_export.prompts import Prompt
from vartalaap_export.reference import frames_at, generate_quickly
from vartalaap_export.weights import Kokoro

# cuDNN plans anew for each length, which takes longer than the convolution.
FRAMES_MULTIPLE = {"cpu": 1, "cuda": 32}


class Take(NamedTuple):
    """One prompt, spoken. Both tensors are on the CPU, and have a row for each step."""

    prompt: Prompt
    features: Tensor
    audio: Tensor


@torch.no_grad()
def speak_together(teacher: Kokoro, prompts: Sequence[Prompt]) -> list[Take]:
    device = teacher.generator.spectrum.weight.device

    def column(values: Sequence[float]) -> Tensor:
        return torch.tensor(values, device=device)[:, None]

    ids = [torch.tensor([0, *prompt.ids, 0]) for prompt in prompts]
    style = torch.tensor(np.stack([prompt.style for prompt in prompts]), device=device)
    encodings, predicted = teacher.phonemes(_padded(ids).to(device), column([*map(len, ids)]), style)
    phonemes = [
        torch.repeat_interleave(torch.tensor(frames_at(prompt.speed, row[: len(prompt.ids) + 2])))
        for prompt, row in zip(prompts, predicted.cpu().numpy(), strict=True)
    ]
    places = _padded(phonemes, FRAMES_MULTIPLE[device.type]).to(device)
    features, mask = teacher.frames(
        picked(encodings, places),
        column([*map(len, phonemes)]),
        style,
        column([float(prompt.expression.semitones) for prompt in prompts]).expand(places.shape),
        column([float(prompt.expression.pitch_range) for prompt in prompts]),
        column([hurry_for(prompt.speed) for prompt in prompts]),
    )
    audio = generate_quickly(teacher.generator, features, style[:, :TIMBRE_WIDTH], mask.mean(1, keepdim=True))
    features, audio = features.cpu(), audio.cpu().reshape(len(prompts), -1, STEP_SAMPLES)
    return [
        Take(prompts[n], features[n, :steps], audio[n, :steps])
        for n, steps in enumerate(mask.long().sum((1, 2)).tolist())
    ]


def _padded(rows: list[Tensor], multiple: int = 1) -> Tensor:
    batch = pad_sequence(rows, batch_first=True)
    return torch.nn.functional.pad(batch, [0, -batch.shape[1] % multiple])
