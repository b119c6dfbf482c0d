"""Runs in the judges' environment. Scores the gate's pairs, and draws the worst of them."""

import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import fmean

from joblib import Memory
from matplotlib import pyplot

from perf.gate.pairs import FIRST_SENTENCES, FURTHEST_VOICES, Pair
from perf.judges.clip import RATE, Clip, read_clip, starting_with, trim
from perf.judges.errors import error_rate
from perf.judges.naturalness import Naturalness
from perf.judges.speaker import SpeakerEncoder, similarity
from perf.judges.transcriber import Transcriber
from perf.quality.plan import Figure

DRAWN = 4
# Whisper is slow, so in English, where it hardly errs, it hears only every third sentence.
TRANSCRIBED_EVERY = {"hi": 1, "en": 3}

# The judges are slow, and most clips are as they were in the last run.
remembered = Memory("build/gate/judged", verbose=0).cache
naturalness, transcriber = cache(Naturalness), cache(Transcriber)


@remembered
def _score(clip: Clip) -> float:
    return naturalness()(clip)


@remembered
def _hear(clips: list[Clip], tongue: str) -> list[str]:
    return transcriber()(clips, tongue)


def _clips(pair: Pair) -> tuple[Clip, Clip]:
    return read_clip(Path(pair.ours)), read_clip(Path(pair.teachers))


def _in_step(pair: Pair) -> tuple[Clip, Clip]:
    """Whisper mishears the first word of a clip that has no silence before it, even the teacher's."""
    ours, teachers = _clips(pair)
    return starting_with(teachers, ours), teachers


def _by_voice(pairs: list[Pair]) -> dict[str, list[Pair]]:
    return {voice: [pair for pair in pairs if pair.voice == voice] for voice, *_ in pairs}


def naturalness_gaps(pairs: list[Pair]) -> dict[str, float]:
    """By voice, the widest first."""
    gaps = {
        voice: fmean(_score(teachers) - _score(ours) for ours, teachers in map(_clips, own))
        for voice, own in _by_voice(pairs).items()
    }
    return dict(sorted(gaps.items(), key=lambda item: -item[1]))


def check_naturalness(first: list[Pair], pairs: list[Pair], picture: Path) -> Iterator[Figure]:
    # The later sentences were chosen by the first ones' scores, and would flatter the mean.
    teachers, mean = fmean(_score(_clips(pair)[1]) for pair in first), fmean(naturalness_gaps(first).values())
    yield Figure(f"Distill-MOS under the teacher's {teachers:.2f}, mean", mean, most=0.15)
    worst = list(naturalness_gaps(pairs).items())[:DRAWN]
    yield Figure(f"Distill-MOS under the teacher's, worst ({worst[0][0]})", worst[0][1], most=0.3)
    _draw([_by_voice(pairs)[voice][3] for voice, _ in worst], picture)


def check_identity(pairs: list[Pair]) -> Iterator[Figure]:
    encoder, gaps = SpeakerEncoder(), {}
    for voice, own in _by_voice(pairs).items():
        ours, teachers = (list(map(encoder, side)) for side in zip(*map(_clips, own), strict=True))
        gaps[voice] = similarity(teachers, teachers) - similarity(ours, teachers)
    worst = max(gaps, key=gaps.__getitem__)
    yield Figure("Similarity under the teacher's to itself, mean", fmean(gaps.values()), most=0.03)
    yield Figure(f"Similarity under the teacher's to itself, worst ({worst})", gaps[worst], most=0.03)


def _error_percent(pairs: list[Pair], side: int, tongue: str) -> float:
    """Whisper hears a voice at a time, so that a change to one does not cost the others' transcripts."""
    said, heard = [], []
    for own in _by_voice(pairs).values():
        said += [pair.said for pair in own]
        heard += _hear([_in_step(pair)[side] for pair in own], tongue)
    return 100 * error_rate(said, heard, tongue)


def check_clarity(pairs: list[Pair]) -> Iterator[Figure]:
    for language in dict.fromkeys(pair.language for pair in pairs):
        tongue = language.partition("-")[0]
        heard = [
            each
            for each in pairs
            if each.language == language and not each.number % TRANSCRIBED_EVERY[tongue]
        ]
        ours, teachers = (_error_percent(heard, side, tongue) for side in range(2))
        yield Figure(f"{language} errors over the teacher's {teachers:.1f}%, points", ours - teachers, most=1)


def _draw(pairs: list[Pair], picture: Path) -> None:
    figure, rows = pyplot.subplots(len(pairs), 2, figsize=(18, 3.5 * len(pairs)), layout="constrained")
    for pair, row in zip(pairs, rows, strict=True):
        for axes, side, whole in zip(row, ("ours", "the teacher's"), _clips(pair), strict=True):
            clip = trim(whole)[: 2 * RATE] + 1e-7
            axes.specgram(clip, NFFT=768, noverlap=688, Fs=RATE, vmin=-125, vmax=-40, cmap="magma")
            axes.set(title=f"{pair.voice}, {side}", ylim=(0, 8000))
    figure.savefig(picture, dpi=90)


def main() -> None:
    manifest, task = Path(sys.argv[1]), sys.argv[2]
    pairs = [Pair(*fields) for fields in json.loads(manifest.read_text())]
    first = [pair for pair in pairs if pair.number < FIRST_SENTENCES]
    if task == "furthest":
        print(*list(naturalness_gaps(first))[:FURTHEST_VOICES])
        return
    checks = [
        check_naturalness(first, pairs, picture := manifest.with_name("worst.png")),
        check_identity(first),
    ]
    if task == "all":
        checks.append(check_clarity(first))
    met = True
    for check in checks:
        for figure in check:
            print(figure, flush=True)
            met &= figure.met
    print(f"Look for buzz and pulsing in {picture}")
    sys.exit(not met)


if __name__ == "__main__":
    main()
