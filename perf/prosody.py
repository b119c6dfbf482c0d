"""`python -m perf.prosody`: what ALBERT's stand-in does to rhythm and melody, which the gate barely hears."""

from typing import NamedTuple

import numpy as np
import torch
from rich.progress import track
from tabulate import tabulate
from torch import nn

from perf.texts import one_word_replies, sentences
from vartalaap.downloads import weights_file
from vartalaap.settings import Settings
from vartalaap.voices.voice import load_voices
from vartalaap_engine.timing import rounded
from vartalaap_export.kokoro.generator import HIDDEN
from vartalaap_export.prompts import Prompt
from vartalaap_export.reference import features_from
from vartalaap_export.student.phrasing import load_phrasing
from vartalaap_export.weights import Kokoro, load_kokoro

# Lower values are glides into and out of voicing.
MELODY_ABOVE_HZ = 70


class Difference(NamedTuple):
    # As shares of the speech's length: time that moved among the phonemes, and that was added or lost.
    durations: float
    length: float
    # Of the pitch, on ALBERT's durations: the mean difference, the correlation, and the ratio of the ranges.
    semitones: float
    melody: float
    liveliness: float


def compare_prosody(model: Kokoro, stand_in: nn.Module, prompt: Prompt) -> Difference:
    style = torch.tensor(prompt.style)[None]
    inputs = torch.tensor([[0, *prompt.ids, 0]]), torch.tensor([[len(prompt.ids) + 2]]), style
    exact = model.phonemes(*inputs)
    with model.phonemes.albert.register_forward_hook(lambda _, given, __: stand_in(*given)):
        lean = model.phonemes(*inputs)
    frames = rounded(exact[1][0].numpy())
    pitch = np.stack([features_from(model, each[0], frames, style)[0, :, HIDDEN] for each in (exact, lean)])
    theirs, ours = 12 * np.log2(pitch[:, pitch.min(0) > MELODY_ABOVE_HZ])
    shift = ((lean[1] - exact[1])[0, 1:-1] / exact[1][0, 1:-1].sum()).numpy()
    return Difference(
        np.abs(shift).sum(),
        abs(shift.sum()),
        np.abs(ours - theirs).mean(),
        np.corrcoef(ours, theirs)[0, 1],
        ours.std() / theirs.std(),
    )


def main() -> None:
    settings = Settings.from_environment()
    model, stand_in, voices = load_kokoro(weights_file(settings)), load_phrasing(), load_voices(settings)
    for title, lines in {"sentences": sentences(), "one-word replies": one_word_replies()}.items():
        found = [
            compare_prosody(model, stand_in, Prompt.of(line.text, voices[line.voice]))
            for line in track(lines, title)
        ]
        rows = [[measure.__name__, *measure(found, axis=0)] for measure in (np.mean, np.min, np.max)]
        print(tabulate(rows, Difference._fields, floatfmt=".3f"))


if __name__ == "__main__":
    main()
