"""Runs in the judges' environment. Scores the gate's pairs, and draws the worst of them."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from joblib import Memory
from matplotlib import pyplot

from perf.judges.clip import RATE, Clip, read_clip, trim
from perf.judges.errors import error_rate
from perf.judges.naturalness import Naturalness
from perf.judges.speaker import SpeakerEncoder, similarity
from perf.judges.transcriber import Transcriber
from perf.quality.plan import Figure

DRAWN = 4


class Pair(NamedTuple):
    voice: str
    language: str
    said: str
    ours: Clip
    teachers: Clip


def check_naturalness(by_voice: dict[str, list[Pair]], picture: Path) -> Iterator[Figure]:
    judge = Naturalness()
    scores = {
        voice: [(judge(pair.teachers), judge(pair.ours)) for pair in pairs]
        for voice, pairs in by_voice.items()
    }
    gaps = {voice: fmean(teachers - ours for teachers, ours in both) for voice, both in scores.items()}
    teachers = fmean(score for both in scores.values() for score, _ in both)
    worst = sorted(gaps, key=gaps.__getitem__, reverse=True)[:DRAWN]
    yield Figure(f"Distill-MOS under the teacher's {teachers:.2f}, mean", fmean(gaps.values()), most=0.15)
    yield Figure(f"Distill-MOS under the teacher's, worst ({worst[0]})", gaps[worst[0]], most=0.3)
    _draw([by_voice[voice][1] for voice in worst], picture)


def check_identity(by_voice: dict[str, list[Pair]]) -> Iterator[Figure]:
    encoder, gaps = SpeakerEncoder(), {}
    for voice, pairs in by_voice.items():
        ours, teachers = [encoder(pair.ours) for pair in pairs], [encoder(pair.teachers) for pair in pairs]
        gaps[voice] = similarity(teachers, teachers) - similarity(ours, teachers)
    worst = max(gaps, key=gaps.__getitem__)
    yield Figure("Similarity under the teacher's to itself, mean", fmean(gaps.values()), most=0.03)
    yield Figure(f"Similarity under the teacher's to itself, worst ({worst})", gaps[worst], most=0.03)


def check_clarity(pairs: list[Pair], memory: Memory) -> Iterator[Figure]:
    for language in dict.fromkeys(pair.language for pair in pairs):
        _, _, said, *sides = zip(*(pair for pair in pairs if pair.language == language), strict=True)
        tongue = language.partition("-")[0]
        ours, teachers = (100 * error_rate(said, memory.cache(_hear)(side, tongue), tongue) for side in sides)
        yield Figure(f"{language} errors over the teacher's {teachers:.1f}%, points", ours - teachers, most=1)


def _hear(clips: list[Clip], tongue: str) -> list[str]:
    return Transcriber()(clips, tongue)


def _draw(pairs: list[Pair], picture: Path) -> None:
    figure, rows = pyplot.subplots(len(pairs), 2, figsize=(18, 3.5 * len(pairs)), layout="constrained")
    for pair, row in zip(pairs, rows, strict=True):
        for axes, side in zip(row, ("teachers", "ours"), strict=True):
            clip = trim(getattr(pair, side))[: 2 * RATE] + 1e-7
            axes.specgram(clip, NFFT=768, noverlap=688, Fs=RATE, vmin=-125, vmax=-40, cmap="magma")
            axes.set(title=f"{pair.voice}, {side}", ylim=(0, 8000))
    figure.savefig(picture, dpi=90)


def main() -> None:
    manifest = Path(sys.argv[1])
    pairs = [
        Pair(*labels, read_clip(ours), read_clip(teachers))
        for *labels, ours, teachers in json.loads(manifest.read_text())
    ]
    by_voice = defaultdict(list)
    for pair in pairs:
        by_voice[pair.voice].append(pair)
    checks = [
        check_naturalness(by_voice, picture := manifest.with_name("worst.png")),
        check_identity(by_voice),
    ]
    if "--quick" not in sys.argv:
        checks.append(check_clarity(pairs, Memory(manifest.parents[1] / "heard", verbose=0)))
    met = True
    for check in checks:
        for figure in check:
            print(figure, flush=True)
            met &= figure.met
    print(f"Look for buzz and pulsing in {picture}")
    sys.exit(not met)


if __name__ == "__main__":
    main()
