"""`python -m perf.neighbours`: what a misbehaving client costs another key's calls, on the same worker.

The networks are no-ops, so that the frontend's share of first audio is not lost in theirs.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import numpy as np
import psutil
from tabulate import tabulate

from perf import nuisances
from perf.local_server import Api, answers
from perf.no_ops.service import no_op_service

SECONDS = 3
BETWEEN_CALLS_SECONDS = 0.03
MOST_ADDED_MS = 10
IDLE_SOCKETS = 500
NEVER_READING = 20


def first_audio_ms(api: Api) -> list[float]:
    waits, until = [], time.monotonic() + SECONDS
    with api.socket() as socket:
        while time.monotonic() < until:
            sent_at = time.perf_counter()
            socket.send('{"text": "Your parcel is on its way.", "voice": "kiara"}')
            next(item for item in answers(socket) if isinstance(item, bytes))
            waits.append(1000 * (time.perf_counter() - sent_at))
            list(answers(socket))
            time.sleep(BETWEEN_CALLS_SECONDS)
    return waits


def crowd(count: int, opening: nuisances.Opening, api: Api, held: ExitStack) -> None:
    for _ in range(count):
        opening(api, held.enter_context(nuisances.connection(api)))
    # What is spoken before their buffers fill is ordinary load.
    time.sleep(SECONDS)


def flood(name: str, api: Api, held: ExitStack) -> None:
    client = held.enter_context(nuisances.connection(api))
    pouring = held.enter_context(ThreadPoolExecutor(1))
    pouring.submit(nuisances.pour, client, nuisances.FLOODS[name](api, client), 64, SECONDS)


NEIGHBOURS: dict[str, Callable[[Api, ExitStack], None]] = {
    "nobody": lambda *_: None,
    f"{IDLE_SOCKETS} idle sockets": partial(crowd, IDLE_SOCKETS, nuisances.upgrade),
    **{f"a flood of {name}": partial(flood, name) for name in nuisances.FLOODS},
    f"{NEVER_READING} long texts, never read": partial(crowd, NEVER_READING, nuisances.ask_over_rest),
}


def main() -> None:
    rows = []
    with no_op_service() as (_, server, process):
        caller, neighbour = server.new_client(), server.new_client()
        frontend = [psutil.Process(process.pid), *psutil.Process(process.pid).children()]
        first_audio_ms(caller)
        for name, move_in in NEIGHBOURS.items():
            before = sum(each.memory_info().rss for each in frontend)
            with ExitStack() as held:
                move_in(neighbour, held)
                waits = first_audio_ms(caller)
                grown = sum(each.memory_info().rss for each in frontend) - before
            rows.append([name, np.median(waits), max(waits), grown / 2**20])
    headers = ["Beside", "First audio, median ms", "slowest", "MB added"]
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".1f"))
    if any(median > rows[0][1] + MOST_ADDED_MS for _, median, *_ in rows):
        raise SystemExit(f"A neighbour added more than {MOST_ADDED_MS} ms.")


if __name__ == "__main__":
    main()
