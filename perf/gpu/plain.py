"""Kokoro in plain torch: whole sentences in batches, with no server, streaming or CUDA graphs."""

import time
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from perf.texts import Line
from vartalaap.text.script import prepare
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap.voices.voice import Voice
from vartalaap_engine.batching import batch_of, rows_of
from vartalaap_engine.contract import (
    ACOUSTIC,
    CONTEXT_STEPS,
    DURATIONS,
    SAMPLE_RATE,
    STEP_SAMPLES,
    TIMBRE_WIDTH,
    VOCODER,
    Model,
    Tensors,
)
from vartalaap_engine.limits import ON_DEVICE
from vartalaap_engine.networks import Chunk, compose, vocode
from vartalaap_engine.timing import Delivery
from vartalaap_export.gpu.buckets import run_named
from vartalaap_export.served import Acoustic
from vartalaap_export.weights import Kokoro


class _Generator(nn.Module):
    """In the vocoder's place. It is only timed, since its norms see padding and miss the silence."""

    def __init__(self, model: Kokoro) -> None:
        super().__init__()
        self.generator = model.generator

    def forward(self, features: Tensor, condition: Tensor) -> Tensor:
        return self.generator(features, condition[:, :TIMBRE_WIDTH])[:, CONTEXT_STEPS * STEP_SAMPLES :]


def published_networks(model: Kokoro) -> dict[str, nn.Module]:
    return {
        DURATIONS.name: model.phonemes,
        ACOUSTIC.name: Acoustic(model.frames),
        VOCODER.name: _Generator(model),
    }


def chunks_of(line: Line, voices: Mapping[str, Voice]) -> list[Chunk]:
    """As the API reads it at temperature 0."""
    voice, chunks = voices[line.voice], []
    for number, chunk in enumerate(prepare(line.text, voice.recipe.language).chunks):
        ids = np.array(phoneme_ids(chunk.phonemes), np.int32)
        chunks.append(Chunk(ids, voice.table[len(ids) - 1], chunk.pause_s, np.inf, Delivery(), (0, number)))
    return chunks


class PlainTorch:
    def __init__(self, networks: Mapping[str, nn.Module], device: str) -> None:
        self._networks = {name: network.to(device) for name, network in networks.items()}
        self._device = device

    def speak(self, chunks: Sequence[Chunk]) -> list[NDArray[np.float32]]:
        """Each with its pause."""
        scores = compose(self._infer, chunks)
        sounds = vocode(self._infer, [(score, range(score.steps)) for score in scores])
        return [np.pad(sound, (0, score.pause_samples)) for sound, score in zip(sounds, scores, strict=True)]

    def timed(self, chunks: Sequence[Chunk], rows: int) -> tuple[float, float]:
        """A batch's median seconds, and audio seconds per second. Chunks of like length go together."""
        ordered = sorted(chunks, key=lambda chunk: len(chunk.ids))
        batches = [ordered[start : start + rows] for start in range(0, len(ordered), rows)]
        # cuDNN prepares each shape on first sight.
        for batch in batches:
            self.speak(batch)
        seconds, samples = [], 0
        for batch in batches:
            started = time.perf_counter()
            samples += sum(map(len, self.speak(batch)))
            seconds.append(time.perf_counter() - started)
        return float(np.median(seconds)), samples / SAMPLE_RATE / sum(seconds)

    def _infer(self, model: Model, rows: Sequence[Tensors]) -> list[Tensors]:
        inputs = batch_of(model, rows, lambda column: torch.stack(list(map(torch.as_tensor, column))))
        on_device = {name: tensor.to(self._device) for name, tensor in inputs.items()}
        outputs = run_named(model, self._networks[model.name], on_device)
        return rows_of({name: x if name in ON_DEVICE else x.cpu().numpy() for name, x in outputs.items()})
