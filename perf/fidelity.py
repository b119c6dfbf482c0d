"""`python -m perf.fidelity`: how near the API's streamed speech is to the whole-sentence model's."""

from collections.abc import Iterator
from statistics import mean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.progress import track
from scipy.signal import correlate

from perf.judging import ask_judge
from perf.local_server import Api, fresh_server
from perf.log_mel import log_mel_distance
from perf.texts import Line, one_word_replies, sentences
from vartalaap.downloads import weights_file
from vartalaap.settings import Settings
from vartalaap.text.script import prepare
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap.voices.voice import Voice, load_voices
from vartalaap_engine.contract import STEP_SAMPLES
from vartalaap_export.reference import speak_whole
from vartalaap_export.weights import Kokoro, load_kokoro

MEAN_DB, WORST_DB, MOS_GAP = 1.3, 2.0, 0.05
# A chunk that starts or stops above this level would click, and sound cut off above it would be missed.
QUIET_DB = -40.0

Samples = NDArray[np.float32]


class Pair(NamedTuple):
    """One chunk, with the model's silence before and after it."""

    streamed: Samples
    whole: Samples
    # As it was sent: no silence before, and the pause after.
    sent: Samples
    whole_trimmed_alike: Samples
    # Against the chunk's peak: the jump at its ends, and the loudest step that was trimmed away.
    edge_db: float
    trimmed_db: float


def pairs(api: Api, model: Kokoro, voice: Voice, text: str) -> Iterator[Pair]:
    chunks = iter(prepare(text, voice.recipe.language).chunks)
    data = b""
    for item in api.exchange(text=text, voice=voice.id, temperature=0, postfx=False):
        if isinstance(item, bytes):
            data += item
        elif item["type"] == "chunk_end":
            ids = phoneme_ids(next(chunks).phonemes)
            whole = speak_whole(model, ids, voice.table[len(ids) - 1]).samples
            yield _aligned(np.frombuffer(data, "<i2") / np.float32(32768), whole)
            data = b""


def _aligned(sent: Samples, whole: Samples) -> Pair:
    streamed = np.trim_zeros(sent, "b")
    start = STEP_SAMPLES * int(correlate(whole, streamed, "valid")[::STEP_SAMPLES].argmax())
    trimmed = whole.copy()
    trimmed[start : start + len(streamed)] = 0
    peak = np.abs(whole).max()
    return Pair(
        np.pad(streamed, (start, len(whole) - start - len(streamed))),
        whole,
        sent,
        np.pad(whole[start : start + len(streamed)], (0, len(sent) - len(streamed))),
        20 * np.log10(np.abs(streamed[[0, -1]]).max() / peak),
        20 * np.log10(trimmed.reshape(-1, STEP_SAMPLES).std(axis=1).max() / peak),
    )


def main() -> None:
    settings = Settings.from_environment()
    model, voices = load_kokoro(weights_file(settings)), load_voices(settings)
    groups = {"sentences": sentences(), "one-word replies": one_word_replies()}
    met = True
    with fresh_server() as server:
        api = server.new_client()
        for title, lines in groups.items():
            found = [
                (line, pair)
                for line in track(lines, title)
                for pair in pairs(api, model, voices[line.voice], line.text)
            ]
            met &= _report(title, found)
    if not met:
        raise SystemExit("A figure was missed.")


def _report(title: str, found: list[tuple[Line, Pair]]) -> bool:
    distances = [log_mel_distance(pair.whole, pair.streamed) for _, pair in found]
    _, whole, sent, alike, edges, trimmed = zip(*(pair for _, pair in found), strict=True)
    scores = ask_judge([*sent, *alike, *whole], "mos")
    streamed_mos, alike_mos, whole_mos = np.reshape(scores, (3, -1)).mean(axis=1)
    print(
        f"{title}, {len(found)} chunks: log-mel {mean(distances):.2f} dB, at worst {max(distances):.2f} "
        f"({found[np.argmax(distances)][0]})\n"
        f"  Distill-MOS {streamed_mos:.3f} against {alike_mos:.3f} trimmed alike "
        f"and {whole_mos:.3f} untrimmed\n"
        f"  largest jump at a chunk's end {max(edges):.0f} dB; loudest sound trimmed {max(trimmed):.0f} dB"
    )
    close = mean(distances) <= MEAN_DB and max(distances) <= WORST_DB
    return close and max(alike_mos, whole_mos) - streamed_mos <= MOS_GAP and max(*edges, *trimmed) <= QUIET_DB


if __name__ == "__main__":
    main()
