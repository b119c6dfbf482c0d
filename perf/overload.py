"""`python -m perf.overload`: ten times the calls that a fresh server can speak, and the moments after.

It finds the capacity with callers who ask again at once, and normal first audio with a lone caller.
"""

import time
from concurrent.futures import ThreadPoolExecutor

import click
import numpy as np

from perf.load.__main__ import SLOWEST_REFUSAL_SECONDS, target
from perf.load.report import summarise, table
from perf.load.traffic import RAMP_SECONDS, Traffic, drive
from perf.local_server import Api
from perf.texts import sentences

RECOVERY_SECONDS = 1.0
# First audio is back to normal when it is within this of the slowest that a quiet server gave.
NORMAL_TIMES = 2
PROBE = {"text": "Your order has been shipped.", "voice": "kiara", "format": "pcm16"}


def first_audio_ms(api: Api) -> float:
    """A refusal never has any."""
    with api.post(**PROBE) as response:
        return response.elapsed.total_seconds() * 1000 if response.ok and response.content else np.inf


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--no-ops", is_flag=True, help="Give the server no-ops for networks, at a GPU's pace.")
@click.option("--times", type=click.FloatRange(1), default=10.0, help="The load, as a multiple of capacity.")
@click.option("--seconds", type=click.IntRange(RAMP_SECONDS + 1), default=15)
@click.option("--socket", is_flag=True, help="Use the WebSocket and not REST.")
def main(no_ops: bool, times: float, seconds: int, socket: bool) -> None:
    with target(None, "", no_ops) as api, ThreadPoolExecutor() as threads:
        full = Traffic("callers", 64 if no_ops else 4, sentences(), 2 * RAMP_SECONDS, socket)
        record = drive(api.url, api.key, full)
        served = summarise(full, record)
        capacity = served.audio_s_per_s / (record.audio_s.total() / served.served)
        normal_ms = max(first_audio_ms(api) for _ in range(5))
        flood = Traffic("rate", round(times * capacity, 1), sentences(), seconds, socket)
        after = threads.submit(lambda: time.sleep(seconds + RECOVERY_SECONDS) or first_audio_ms(api))
        flooded = summarise(flood, drive(api.url, api.key, flood))
        after_ms = after.result()
    print(table([served, flooded]))
    print(
        f"First audio: {normal_ms:.0f} ms at most before, and {after_ms:.0f} ms a second after the last call."
    )
    misses = {
        f"calls failed: {flooded.failures}": flooded.failures,
        "streams stalled": flooded.stalls,
        "a refusal was late": flooded.slowest_refusal_s > SLOWEST_REFUSAL_SECONDS,
        "first audio was not back to normal": after_ms > NORMAL_TIMES * normal_ms,
    }
    if missed := [miss for miss, happened in misses.items() if happened]:
        raise SystemExit("Missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
