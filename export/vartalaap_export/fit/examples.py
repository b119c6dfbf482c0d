"""What the whole-sentence model does with a prompt, kept on disk so that a fit can stop and go on."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from vartalaap.files import replacing
from vartalaap_export.kokoro.layers import STYLE
from vartalaap_export.prompts import Prompt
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
        with replacing(file) as partial:
            torch.save(tuple(_record(prompt, model)), partial)
    return Example(*torch.load(file))


def _record(prompt: Prompt, model: Kokoro) -> Example:
    sentence = prompt.spoken_by(model)
    timbre = torch.tensor(prompt.style[:STYLE])
    return Example(sentence.features.half(), timbre, sentence.statistics, sentence.levels)
