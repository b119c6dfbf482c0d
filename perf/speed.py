"""`make bench`: both vocoders through the public API, beside kokoro-onnx and Piper, all taking turns."""

import argparse
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from statistics import median
from typing import NamedTuple

import numpy as np

from perf.listening import Heard, listen_over_rest
from perf.local_server import fresh_server
from perf.peers import rivals
from perf.peers.rivals import Listen
from perf.texts import Line, paragraph, sentences
from vartalaap.settings import Settings

HINGLISH = "saanvi"
# Each of ours has a rival, and must be this many times sooner and faster than it.
TARGETS = {"full": ("kokoro-onnx", 4, 1), "fast": ("Piper", 2, 2)}
# Lets the other side's threads stop spinning.
SETTLE_SECONDS = 0.1
# The worst case for a stall: next to nothing to play while the longest chunk is prepared.
WORD_THEN_CLAUSE = Line("kiara", "Hi. " + "the van goes past the market and over the bridge " * 10)


class Result(NamedTuple):
    first_s: float
    total_s: float
    audio_s: float
    stalls: int

    @property
    def times_real_time(self) -> float:
        return self.audio_s / self.total_s


def race(title: str, lines: Sequence[Line], speakers: Mapping[str, Listen]) -> dict[str, Result]:
    heard: dict[str, list[Heard]] = {
        name: [] for name in speakers if lines[0].voice != HINGLISH or name != "Piper"
    }
    for line in lines:
        for name, takes in heard.items():
            time.sleep(SETTLE_SECONDS)
            takes.append(speakers[name](line))
    print(f"\n{title:<22}first audible p50    p95     total    audio  speed  stalled  least buffer")
    return {name: _row(name, takes) for name, takes in heard.items()}


def _row(name: str, heard: Sequence[Heard]) -> Result:
    firsts, totals, lengths, buffers = zip(*heard, strict=True)
    result = Result(median(firsts), sum(totals), sum(lengths), sum(buffer < 0 for buffer in buffers))
    print(
        f"  {name:<20}{result.first_s * 1e3:14.0f} ms{np.percentile(firsts, 95) * 1e3:7.0f}"
        f"{result.total_s:8.2f} s{result.audio_s:7.1f} s{result.times_real_time:6.1f}x"
        f"{result.stalls:9}{min(buffers) * 1e3:11.0f} ms"
    )
    return result


def meets_target(vocoder: str, results: Mapping[str, Result], in_english: Mapping[str, Result]) -> bool:
    """A rival that cannot say the texts is held to its speed in English, per second of speech."""
    (rival, least_sooner, least_faster), ours = TARGETS[vocoder], results[vocoder]
    theirs = results.get(rival, in_english[rival])
    sooner = theirs.first_s / ours.first_s
    faster = (
        theirs.total_s / ours.total_s if rival in results else ours.times_real_time / theirs.times_real_time
    )
    print(f"  {vocoder} against {rival}: {sooner:.2f}x sooner, {faster:.2f}x faster")
    return sooner >= least_sooner and faster >= least_faster and not ours.stalls


@contextmanager
def _ours(vocoder: str) -> Iterator[Listen]:
    with fresh_server(vocoder=vocoder) as server:
        api = server.new_client()
        yield lambda line: listen_over_rest(api, voice=line.voice, text=line.text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m perf.speed", description=__doc__)
    parser.add_argument("--vocoder", choices=TARGETS, help="only this one and its rival")
    vocoders = [only] if (only := parser.parse_args().vocoder) else list(TARGETS)
    peers = {"kokoro-onnx": rivals.kokoro_onnx(Settings.from_environment()), "Piper": rivals.piper()}
    sets = {
        "Sentences": [line for line in sentences() if line.voice != HINGLISH],
        "Hinglish sentences": [line for line in sentences() if line.voice == HINGLISH],
        "Paragraphs": [paragraph(voice, 600) for voice in ("ananya", "kiara")],
        "Hinglish paragraph": [paragraph(HINGLISH, 600)],
        "4,000 characters": [paragraph("kiara", 4000)],
    }
    missed = []
    with ExitStack() as running:
        speakers = {vocoder: running.enter_context(_ours(vocoder)) for vocoder in vocoders}
        speakers |= {rival: running.enter_context(peers[rival]) for rival, *_ in map(TARGETS.get, vocoders)}
        for listen in [*speakers.values()] * 2:
            listen(Line("kiara", "Warming up."))
        for title, lines in sets.items():
            results = race(title, lines, speakers)
            if lines[0].voice != HINGLISH:
                in_english = results
            missed += [
                f"{title} ({name})" for name in vocoders if not meets_target(name, results, in_english)
            ]
        results = race(title := "A word, then a clause", [WORD_THEN_CLAUSE], speakers)
        missed += [f"{title} ({name})" for name in vocoders if results[name].stalls]
    if missed:
        raise SystemExit(f"Too late, too slow or stalled: {', '.join(missed)}")


if __name__ == "__main__":
    main()
