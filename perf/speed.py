"""`make bench`: the public API, beside kokoro-onnx and Piper, all taking turns."""

import argparse
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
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
OURS, RIVAL = "Vartalaap", "Piper"
# We must be this many times sooner and faster than it.
TARGET = 2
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
        name: [] for name in speakers if lines[0].voice != HINGLISH or name != RIVAL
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


def meets_target(results: Mapping[str, Result], in_english: Mapping[str, Result]) -> bool:
    """Piper cannot say Hinglish, so there it is held to its speed in English, per second of speech."""
    ours, theirs = results[OURS], results.get(RIVAL, in_english[RIVAL])
    sooner = theirs.first_s / ours.first_s
    faster = (
        theirs.total_s / ours.total_s if RIVAL in results else ours.times_real_time / theirs.times_real_time
    )
    print(f"  against {RIVAL}: {sooner:.2f}x sooner, {faster:.2f}x faster")
    return min(sooner, faster) >= TARGET and not ours.stalls


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m perf.speed", description=__doc__)
    parser.add_argument(
        "--quick", action="store_true", help="without kokoro-onnx, which takes most of the time"
    )
    peers = {RIVAL: rivals.piper()}
    if not parser.parse_args().quick:
        peers["kokoro-onnx"] = rivals.kokoro_onnx(Settings.from_environment())
    sets = {
        "Sentences": [line for line in sentences() if line.voice != HINGLISH],
        "Hinglish sentences": [line for line in sentences() if line.voice == HINGLISH],
        "Paragraphs": [paragraph(voice, 600) for voice in ("ananya", "kiara")],
        "Hinglish paragraph": [paragraph(HINGLISH, 600)],
        "4,000 characters": [paragraph("kiara", 4000)],
    }
    missed = []
    with ExitStack() as running:
        api = running.enter_context(fresh_server()).new_client()
        speakers = {OURS: lambda line: listen_over_rest(api, voice=line.voice, text=line.text)}
        speakers |= {name: running.enter_context(peer) for name, peer in peers.items()}
        for listen in [*speakers.values()] * 2:
            listen(Line("kiara", "Warming up."))
        for title, lines in sets.items():
            results = race(title, lines, speakers)
            if lines[0].voice != HINGLISH:
                in_english = results
            if not meets_target(results, in_english):
                missed.append(title)
        if race(title := "A word, then a clause", [WORD_THEN_CLAUSE], speakers)[OURS].stalls:
            missed.append(title)
    if missed:
        raise SystemExit(f"Too late, too slow or stalled: {', '.join(missed)}")


if __name__ == "__main__":
    main()
