"""What the whole-sentence model does with a prompt, kept on disk so that a fit can stop and go on."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from vartalaap_engine.contract import STEP_SAMPLES
from vartalaap_export.fit.prompts import Prompt
from vartalaap_export.kokoro.layers import STYLE
from vartalaap_export.reference import speak_whole
from vartalaap_export.weights import Kokoro


class Example(NamedTuple):
    features: Tensor
    timbre: Tensor
    statistics: Tensor
    levels: Tensor


def example_for(prompt: Prompt, model: Kokoro, folder: Path) -> Example:
    file = folder / f"{hashlib.sha256(prompt.seed.encode()).hexdigest()}.pt"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        torch.save(tuple(_record(prompt, model)), partial := file.with_suffix(".partial"))
        partial.rename(file)
    return Example(*torch.load(file))


def _record(prompt: Prompt, model: Kokoro) -> Example:
    sentence = speak_whole(
        model,
        prompt.ids,
        prompt.style,
        speed=prompt.speed,
        semitones=prompt.expression.semitones,
        pitch_range=prompt.expression.pitch_range,
        bfloat16=torch.cpu._is_avx512_bf16_supported(),
    )
    power = torch.tensor(sentence.samples).reshape(-1, STEP_SAMPLES).square().mean(1)
    timbre = torch.tensor(prompt.style[:STYLE])
    return Example(sentence.features.half(), timbre, sentence.statistics, 10 * (power + 1e-12).log10())
