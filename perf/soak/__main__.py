"""`python -m perf.soak`: mixed traffic on a fresh server for a long time, and then a second start."""

import asyncio
import random
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import click
import psutil
from tabulate import tabulate

from perf.local_server import LocalServer, alive
from perf.soak import checks
from perf.soak.callers import Callers
from perf.soak.checks import Footprint
from vartalaap.ports import free_port

CREDITS = 10**9
SAMPLES = 90
# An abandoned stream stops at its next window, which may be this far off.
SETTLING_SECONDS = 6
SLOWEST_START_SECONDS = 10


async def sample_during(
    callers: Callers, count: int, seconds: float, processes: Sequence[psutil.Process]
) -> list[Footprint]:
    """Stops sampling if a process dies."""
    calling, samples = asyncio.create_task(callers.run(count, seconds)), []
    for number in range(1, SAMPLES + 1):
        await asyncio.sleep(seconds / SAMPLES)
        if not all(map(alive, processes)):
            break
        samples.append(await asyncio.to_thread(checks.footprint, processes))
        if number % 10 == 0:
            print(
                samples[-1], dict(callers.tally.outcomes), f"{len(callers.tally.faults)} faults", flush=True
            )
    await calling
    return samples


def soak(server: LocalServer, pid: int, count: int, seconds: float, seed: int) -> list[str]:
    """Prints the figures, and gives the faults."""
    processes = [parent := psutil.Process(pid), *parent.children(recursive=True)]
    api = server.new_client("--credits", str(CREDITS))
    callers = Callers(api, random.Random(seed))
    samples = asyncio.run(sample_during(callers, count, seconds, processes))
    time.sleep(SETTLING_SECONDS)
    if not all(map(alive, processes)):
        return [f"a process died. The log ends:\n{server.log.read_text()[-3000:]}", *callers.tally.faults]

    usage, metrics = checks.whole_usage(api), checks.read_metrics(server.settings["monitor_port"])
    held = {name: metrics[name] for name in ("streams", "queued", "sockets")}
    held["streams in the engine"] = checks.engine_streams(processes)
    figures = {
        **callers.tally.outcomes,
        "stalls": metrics["stalls_total"],
        "seconds of audio": round(metrics["audio_seconds_total"]),
        "characters charged": CREDITS - usage["balance"],
        **{f"{name} at the end": number for name, number in held.items()},
    }
    rows = [*checks.thirds(samples), Footprint(*map(max, zip(*samples, strict=True)))]
    stages = ["first third", "second third", "last third", "peak"]
    print(
        tabulate(rows, Footprint._fields, "github", showindex=stages), tabulate(figures.items()), sep="\n\n"
    )
    return [
        *callers.tally.faults,
        *checks.growth_faults(samples),
        *checks.credit_faults(usage, callers.tally.prices, CREDITS),
        *(f"{number:g} {name} were left" for name, number in held.items() if number),
    ]


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--minutes", type=click.FloatRange(0.1), default=30.0)
@click.option("--callers", type=click.IntRange(1), default=4, help="Each asks again as soon as all has come.")
@click.option("--seed", default=0, help="Of the traffic.")
def main(minutes: float, callers: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        server = LocalServer(Path(home), {"monitor_port": free_port(), "engine_url": ""})
        with server.running() as process:
            faults = soak(server, process.pid, callers, 60 * minutes, seed)
        started = time.monotonic()
        with server.running():
            print(f"A second start took {(seconds := time.monotonic() - started):.1f} s.")
    if seconds > SLOWEST_START_SECONDS:
        faults.insert(0, f"the second start took over {SLOWEST_START_SECONDS} s")
    if faults:
        raise SystemExit("\n".join([f"Missed, {len(faults)} in all:", *faults[:30]]))


if __name__ == "__main__":
    main()
