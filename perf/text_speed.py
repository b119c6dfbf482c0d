"""CPU time from text to phonemes, against the targets. Run as `python -m perf.text_speed`."""

import json
import random
import statistics
import string
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle
from pathlib import Path

from vartalaap.errors import ApiError
from vartalaap.text.script import prepare, warm_up
from vartalaap.text.words import Language

DATA = Path(__file__).parents[1] / "tests" / "data"
LANGUAGES: dict[str, Language] = {"saanvi": "hi-IN", "kiara": "en-US", "ananya": "en-IN"}
LONGEST = 4000
SENTENCE_MS, LONG_TEXT_MS, ANY_TEXT_MS = 1, 30, 100
RUNS = 5


def sentences(name: str, voice: str) -> list[str]:
    cases = map(json.loads, (DATA / f"{name}.jsonl").read_text(encoding="utf-8").splitlines())
    return [case["text"] for case in cases if case["voice"] == voice]


def filled(pieces: Iterator[str]) -> str:
    text = ""
    while len(text) < LONGEST:
        text += next(pieces)
    return text[:LONGEST]


def gibberish(rng: random.Random, letters: str, length: int) -> str:
    return filled(iter(lambda: "".join(rng.choices(letters, k=length)) + " ", None))


def awkward_texts(rng: random.Random) -> dict[str, str]:
    """New words on every call, so that nothing learnt from one run can help the next."""
    repeated = [
        "123 - ",
        "7",
        ".",
        "-",
        "a",
        "aB",
        "a ",
        "A ",
        "1 ",
        "a-",
        "Hi. ",
        "₹99,99,999 ",
        "क",
        "क ",
        "aक",
        "w's",
    ]
    texts = {f"{piece!r} repeated": filled(cycle([piece])) for piece in repeated}
    alphabets = {
        "Latin": string.ascii_lowercase,
        "name-like": "aaaiiuekhrstnmdpv",
        "Devanagari": "कखगतनमरसािीुे्",
    }
    for name, letters in alphabets.items():
        for length in (3, 7, 20):
            texts[f"unknown {name} words of {length}"] = gibberish(rng, letters, length)
    return texts


def cost_ms(text: str, language: Language) -> float:
    start = time.process_time()
    # A refusal has to be quick too.
    with suppress(ApiError):
        prepare(text, language)
    return 1000 * (time.process_time() - start)


def measure(voice: str, language: Language) -> Iterator[tuple[str, float, float]]:
    """What was timed, its median in ms, and the target."""
    for name in ("speech", "dev", "roman"):
        if texts := sentences(name, voice):
            yield f"a sentence of {name}", statistics.median(cost_ms(t, language) for t in texts), SENTENCE_MS
            long_text = filled(f"{text} " for text in cycle(texts))
            median = statistics.median(cost_ms(long_text, language) for _ in range(RUNS))
            yield f"4,000 characters of {name}", median, LONG_TEXT_MS
    runs = [awkward_texts(random.Random(f"{language} {run}")) for run in range(RUNS)]
    costs = {name: statistics.median(cost_ms(run[name], language) for run in runs) for name in runs[0]}
    worst = max(costs, key=costs.__getitem__)
    yield f"the worst: {worst}", costs[worst], ANY_TEXT_MS


def main() -> int:
    start = time.process_time()
    warm_up()
    print(f"warm-up: {time.process_time() - start:.2f} s")
    missed = False
    for voice, language in LANGUAGES.items():
        for name, ms, target in measure(voice, language):
            print(
                f"{language}  {name:45} {ms:7.2f} ms  target {target:3}  {'ok' if ms < target else 'MISSED'}"
            )
            missed |= ms >= target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
