"""`make bench`: Vartalaap through its public API beside kokoro-onnx, taking turns on the same texts."""

import pickle
import re
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from perf.listening import Heard, judge, listen_over_rest
from perf.local_server import Api, fresh_server
from perf.texts import Line, paragraph, sentences
from vartalaap.downloads import weights_file
from vartalaap.settings import Settings
from vartalaap.text.script import prepare
from vartalaap.voices.voice import load_voices

HERE = Path(__file__).parent
PEER = [HERE.parent / ".venv-peers" / "bin" / "python", HERE / "peers" / "kokoro_onnx_peer.py"]
TIMES_SOONER = 4
# Lets the other side's threads stop spinning.
SETTLE_SECONDS = 0.15
# The worst case for a stall: next to nothing to play while the longest chunk is prepared.
WORD_THEN_CLAUSE = Line("kiara", "Hi. " + "the van goes past the market and over the bridge " * 10)


class Verdict(NamedTuple):
    fast: bool
    steady: bool


class Peer:
    """Gets the same weights, voice and phonemes. Its time leaves out making the phonemes; ours does not."""

    def __init__(self, process: subprocess.Popen[bytes], settings: Settings) -> None:
        self._process = process
        self._voices = load_voices(settings)

    def listen(self, line: Line) -> Heard:
        voice = self._voices[line.voice]
        chunks = prepare(line.text, voice.recipe.language).chunks
        # Hindi has a full stop inside some words, but never before a space.
        spoken = re.split(r"(?<=[.!?]) ", " ".join(chunk.phonemes for chunk in chunks))
        pickle.dump((spoken, voice.table.tobytes()), self._process.stdin)
        self._process.stdin.flush()
        return judge((at, np.frombuffer(data, np.float32)) for at, data in pickle.load(self._process.stdout))


def compare(title: str, lines: Sequence[Line], api: Api, peer: Peer) -> Verdict:
    ours, theirs = [], []
    for line in lines:
        time.sleep(SETTLE_SECONDS)
        ours.append(listen_over_rest(api, voice=line.voice, text=line.text))
        time.sleep(SETTLE_SECONDS)
        theirs.append(peer.listen(line))
    print(f"\n{title:<22}first audible p50    p95    total    audio  stalled  least buffer")
    (our_first, our_total), (their_first, their_total) = _row("Vartalaap", ours), _row("kokoro-onnx", theirs)
    print(f"  {their_first / our_first:.1f}x sooner, in {our_total / their_total:.0%} of the time")
    fast = their_first >= TIMES_SOONER * our_first and our_total <= their_total
    return Verdict(fast, steady=all(heard.least_buffer_s >= 0 for heard in ours))


def _row(name: str, heard: Sequence[Heard]) -> tuple[float, float]:
    firsts, totals, lengths, buffers = zip(*heard, strict=True)
    print(
        f"  {name:<20}{median(firsts) * 1e3:14.0f} ms{np.percentile(firsts, 95) * 1e3:7.0f}"
        f"{sum(totals):7.1f} s{sum(lengths):7.1f} s"
        f"{sum(buffer < 0 for buffer in buffers):9}{min(buffers) * 1e3:11.0f} ms"
    )
    return median(firsts), sum(totals)


def main() -> None:
    settings = Settings.from_environment()
    paragraphs = [paragraph(voice, 600) for voice in ("saanvi", "ananya", "kiara")]
    sets = {
        "Sentences": sentences(),
        "Paragraphs": paragraphs,
        "4,000 characters": [paragraph("kiara", 4000)],
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with fresh_server() as server, subprocess.Popen([*PEER, weights_file(settings)], **pipes) as process:
        api, peer = server.new_client(), Peer(process, settings)
        for _ in range(2):
            peer.listen(Line("kiara", "Warming up."))
        missed = [title for title, lines in sets.items() if not all(compare(title, lines, api, peer))]
        if not compare(title := "A word, then a clause", [WORD_THEN_CLAUSE], api, peer).steady:
            missed.append(title)
    if missed:
        raise SystemExit(f"Not {TIMES_SOONER}x sooner, slower in total, or stalled: {', '.join(missed)}")


if __name__ == "__main__":
    main()
