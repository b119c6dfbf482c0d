"""`python -m perf.load`: more callers than the server can take. Those admitted must not stall."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import requests

from perf.listening import Heard, listen_over_rest
from perf.local_server import Api, fresh_server
from perf.texts import Line, paragraph, sentences

SECONDS = 25
ARRIVALS_PER_SECOND = (0.7, 4.0)
# The API's 2 s in the queue, and a little for the way there and back.
SLOWEST_REFUSAL_SECONDS = 2.2


def call(api: Api, line: Line) -> Heard | float:
    """What was heard, or how long the refusal took."""
    started = time.perf_counter()
    try:
        return listen_over_rest(api, voice=line.voice, text=line.text)
    except requests.HTTPError as error:
        if error.response.status_code != 503:
            raise
        return time.perf_counter() - started


def run(api: Api, rate: float) -> bool:
    chance = random.Random(0)
    lines = sentences() + [paragraph(voice, 400) for voice in ("saanvi", "ananya", "kiara")] * 3
    started = time.perf_counter()
    with ThreadPoolExecutor(64) as callers:
        calls = []
        while time.perf_counter() - started < SECONDS:
            calls.append(callers.submit(call, api, chance.choice(lines)))
            time.sleep(chance.expovariate(rate))
    outcomes = [future.result() for future in calls]
    refusals = [outcome for outcome in outcomes if not isinstance(outcome, Heard)]
    firsts, _, lengths, buffers = zip(
        *(outcome for outcome in outcomes if isinstance(outcome, Heard)), strict=True
    )
    stalls = sum(buffer < 0 for buffer in buffers)
    print(
        f"{rate} calls/s: {len(firsts)} served, {stalls} stalled (least buffer {min(buffers) * 1e3:.0f} ms), "
        f"first audible p50 {np.median(firsts) * 1e3:.0f} ms, p95 {np.percentile(firsts, 95) * 1e3:.0f} ms, "
        f"{sum(lengths) / (time.perf_counter() - started):.1f} audio s/s; "
        f"{len(refusals)} refused, within {max(refusals, default=0):.2f} s"
    )
    return not stalls and max(refusals, default=0) <= SLOWEST_REFUSAL_SECONDS


def main() -> None:
    with fresh_server() as server:
        api = server.new_client()
        met = [run(api, rate) for rate in ARRIVALS_PER_SECOND]
        print(
            f"Triton merged {server.merged_vocoder_calls()} of {server.vocoder_metric('count')} vocoder calls"
        )
    if not all(met):
        raise SystemExit("A stream stalled, or a refusal was late.")


if __name__ == "__main__":
    main()
