"""`python -m perf.fidelity`: what streaming alone does to the full generator's sound, in float32."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import mean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.progress import track
from torch import nn

from perf.log_mel import log_mel_distance
from perf.texts import one_word_replies, sentences
from vartalaap.downloads import weights_file
from vartalaap.settings import Settings
from vartalaap.text.script import prepare
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap.voices.voice import Voice, load_voices
from vartalaap_engine.contract import CONTEXT_STEPS, STEP_SAMPLES, Model, Tensors
from vartalaap_engine.networks import Chunk, compose, vocode
from vartalaap_engine.timing import Delivery
from vartalaap_export.gpu.check import run_in_torch
from vartalaap_export.reference import speak_whole
from vartalaap_export.served import load_networks
from vartalaap_export.weights import Kokoro, load_kokoro

MEAN_DB, WORST_DB = 1.3, 2.0
# A chunk that starts or stops above this level would click, and sound cut off above it would be missed.
QUIET_DB = -40.0


class Comparison(NamedTuple):
    """Of one chunk, with the same chunk spoken whole."""

    log_mel_db: float
    # Against the chunk's peak: the jump at its ends, and the loudest step that was trimmed away.
    edge_db: float
    trimmed_db: float


def compare(
    networks: Mapping[str, nn.Module], model: Kokoro, voice: Voice, text: str
) -> Iterator[Comparison]:
    def infer(network: Model, rows: Sequence[Tensors]) -> list[Tensors]:
        (row,) = rows
        batch = run_in_torch(network, networks[network.name], {name: row[name][None] for name in row})
        return [{name: rows[0] for name, rows in batch.items()}]

    for chunk in prepare(text, voice.recipe.language).chunks:
        ids = phoneme_ids(chunk.phonemes)
        style = voice.table[len(ids) - 1]
        (score,) = compose(infer, [Chunk(np.array(ids), style, chunk.pause_s, np.inf, Delivery(), (0, 0))])
        (streamed,) = vocode(infer, [(score, range(score.steps))])
        # The last feature is the step's number.
        start = int(score.features[CONTEXT_STEPS, -1]) * STEP_SAMPLES
        yield _compared(streamed, start, speak_whole(model, ids, style).samples)


def _compared(streamed: NDArray[np.float32], start: int, whole: NDArray[np.float32]) -> Comparison:
    trimmed = whole.copy()
    trimmed[start : start + len(streamed)] = 0
    peak = np.abs(whole).max()
    return Comparison(
        log_mel_distance(whole, np.pad(streamed, (start, len(whole) - start - len(streamed)))),
        20 * np.log10(np.abs(streamed[[0, -1]]).max() / peak),
        20 * np.log10(trimmed.reshape(-1, STEP_SAMPLES).std(axis=1).max() / peak),
    )


def main() -> None:
    settings = Settings.from_environment()
    weights, voices = weights_file(settings), load_voices(settings)
    networks, model = load_networks(weights, "full"), load_kokoro(weights)
    met = True
    for title, lines in {"sentences": sentences(), "one-word replies": one_word_replies()}.items():
        found = [
            each
            for line in track(lines, title)
            for each in compare(networks, model, voices[line.voice], line.text)
        ]
        distances, edges, trimmed = zip(*found, strict=True)
        print(
            f"{title}, {len(found)} chunks: log-mel {mean(distances):.2f} dB, at worst {max(distances):.2f}\n"
            f"  largest jump at an end {max(edges):.0f} dB; loudest sound trimmed {max(trimmed):.0f} dB"
        )
        met &= mean(distances) <= MEAN_DB and max(distances) <= WORST_DB and max(*edges, *trimmed) <= QUIET_DB
    if not met:
        raise SystemExit("A figure was missed.")


if __name__ == "__main__":
    main()
