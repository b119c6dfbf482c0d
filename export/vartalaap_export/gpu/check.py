"""Holds a faster form of a network against the fp32 torch definition, on real speech."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from vartalaap.errors import SetupError
from vartalaap.settings import Settings
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap.voices.published import load_published
from vartalaap_engine.contract import (
    ACOUSTIC,
    CONTEXT_STEPS,
    DURATIONS,
    FRAME_STEPS,
    SAMPLE_RATE,
    STEP_SAMPLES,
    VOCODER,
    Model,
    Tensors,
)
from vartalaap_engine.timing import rounded
from vartalaap_export.gpu.buckets import run_named
from vartalaap_export.kokoro.generator import HIDDEN

PHONEMES_BY_VOICE = {"af_heart": "sˈɪks bˈɑksᵻz lˈɛft ðə dˈipO.", "hm_omega": "nˈɔː cˈaːɾ."}
# How often the first sentence is repeated, and the vocoder's window: once for each of TensorRT's profiles.
SIZES = ((1, 8), (8, 52))
# Past the silence that the model puts before speech.
WINDOW_START = 32
# Of an output's root mean square.
TOLERANCE = 0.03


class Trial(NamedTuple):
    """One batch, and what torch makes of it."""

    model: Model
    inputs: Tensors
    expected: Tensors

    def errors(self, outputs: Tensors) -> dict[str, float]:
        """Each output's error as a share of its size, in the worst row."""
        errors: dict[str, list[np.floating[Any]]] = {}
        for row in range(len(next(iter(self.inputs.values())))):
            expected, actual = dict(self._parts(self.expected, row)), dict(self._parts(outputs, row))
            for name, part in expected.items():
                errors.setdefault(name, []).append(np.linalg.norm(actual[name] - part) / np.linalg.norm(part))
        return {name: float(np.max(rows)) for name, rows in errors.items()}

    def require_agreement(self, outputs: Tensors) -> None:
        for name, error in self.errors(outputs).items():
            if np.isnan(error) or error > TOLERANCE:
                raise SetupError(
                    f"`{self.model.name}` is refused: its `{name}` is {error:.1%} off the torch "
                    f"definition's, and {TOLERANCE:.0%} is the most allowed."
                )

    def _parts(self, outputs: Tensors, row: int) -> Iterator[tuple[str, NDArray[Any]]]:
        """A row's outputs without their padding."""
        for name, batch in outputs.items():
            part = batch[row]
            if "length" in self.inputs and isinstance(self.model.outputs[name].shape[0], str):
                part = part[: self.inputs["length"][row, 0] * (FRAME_STEPS if self.model is ACOUSTIC else 1)]
            if name == "features":
                part, (pitch, phase, number) = part[:, :HIDDEN], part[:, HIDDEN:].T
                yield "pitch", pitch
                yield "step number", np.diff(number)
                # The slightest change of pitch moves all later phases, unheard. So each is held to its own.
                yield "phase", np.exp(2j * np.pi * (np.diff(phase) - pitch[1:] * STEP_SAMPLES / SAMPLE_RATE))
            yield name, part


def make_trials(networks: Mapping[str, nn.Module], settings: Settings) -> dict[str, list[Trial]]:
    """For each network, a trial of each size."""
    tables = load_published(PHONEMES_BY_VOICE, settings)
    trials: dict[str, list[Trial]] = {name: [] for name in networks}

    def run(model: Model, **rows: Sequence[Any]) -> Tensors:
        inputs = {name: _padded(rows[name]).astype(tensor.dtype) for name, tensor in model.inputs.items()}
        trials[model.name].append(Trial(model, inputs, run_in_torch(model, networks[model.name], inputs)))
        return trials[model.name][-1].expected

    for repeats, steps in SIZES:
        first, second = PHONEMES_BY_VOICE.values()
        ids = [np.pad(phoneme_ids(text), 1) for text in (" ".join([first] * repeats), second)]
        style = [tables[voice][len(row) - 3] for voice, row in zip(PHONEMES_BY_VOICE, ids, strict=True)]
        phonemes = run(DURATIONS, ids=ids, length=[[len(row)] for row in ids], style=style)
        frames = [
            encodings[: len(row)].repeat(rounded(durations[: len(row)]), axis=0)
            for row, encodings, durations in zip(
                ids, phonemes["encodings"], phonemes["durations"], strict=True
            )
        ]
        acoustic = run(
            ACOUSTIC,
            encodings=frames,
            length=[[len(row)] for row in frames],
            style=style,
            semitones=[np.ones(len(row)) for row in frames],
            pitch_range=[[1.0], [1.2]],
            hurry=[[1.0], [1.0]],
        )
        window = slice(WINDOW_START - CONTEXT_STEPS, WINDOW_START + steps + CONTEXT_STEPS)
        run(VOCODER, features=list(acoustic["features"][:, window]), condition=list(acoustic["condition"]))
    return trials


def run_in_torch(model: Model, network: nn.Module, inputs: Tensors) -> Tensors:
    outputs = run_named(model, network, {name: torch.tensor(array) for name, array in inputs.items()})
    return {name: tensor.numpy() for name, tensor in outputs.items()}


def _padded(rows: Sequence[Any]) -> NDArray[Any]:
    tensors = [torch.tensor(row) for row in rows]
    return nn.utils.rnn.pad_sequence(tensors, batch_first=True).numpy()
