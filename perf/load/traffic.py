"""Who calls, and when."""

import asyncio
import gc
import multiprocessing
import random
import time
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Literal

import uvloop

from perf.load.clients import Client, Record
from perf.texts import Line
from vartalaap.ports import allow_many_connections

Kind = Literal["rate", "listeners", "callers"]

# Listeners and callers join at random within this time and one pause. Throughput is counted after it.
RAMP_SECONDS = 4
RETRY_SECONDS = 1


@dataclass(frozen=True)
class Traffic:
    """`rate`: Poisson arrivals a second. `listeners` ask again after playing, and `callers` at once."""

    kind: Kind
    amount: float
    lines: Sequence[Line]
    seconds: int
    over_socket: bool = False
    # The mean silence between a listener's utterances, as when the other party talks.
    pause_s: float = 0.0

    def __str__(self) -> str:
        return f"{self.amount:g} {'calls/s' if self.kind == 'rate' else self.kind}"


def drive(url: str, key: str, traffic: Traffic, processes: int = 1) -> Record:
    allow_many_connections()
    record = Record(time.monotonic())
    shares = [(url, key, traffic, record, number, processes) for number in range(processes)]
    if processes == 1:
        return _drive_share(*shares[0])
    with multiprocessing.get_context("fork").Pool(processes) as pool:
        for part in pool.starmap(_drive_share, shares):
            record.calls += part.calls
            record.audio_s.update(part.audio_s)
    return record


def _drive_share(url: str, key: str, traffic: Traffic, record: Record, number: int, shares: int) -> Record:
    chance, ends_at = random.Random(number), record.started_at + traffic.seconds

    async def arrive(client: Client, calls: asyncio.TaskGroup) -> None:
        """A call is timed from when it was due, so a late generator cannot flatter the server."""
        due = record.started_at
        while (due := due + chance.expovariate(traffic.amount / shares)) < ends_at:
            await asyncio.sleep(due - time.monotonic())
            calls.create_task(client.call(chance.choice(traffic.lines), min(due, time.monotonic())))

    async def keep_calling(client: Client) -> None:
        due = record.started_at + chance.uniform(0, RAMP_SECONDS + traffic.pause_s)
        while due < ends_at:
            await asyncio.sleep(due - time.monotonic())
            call = await client.call(chance.choice(traffic.lines), time.monotonic())
            due = time.monotonic()
            if call.first_audio_s is None:
                due += RETRY_SECONDS
            elif traffic.kind == "listeners":
                due = call.plays_until + chance.uniform(0, 2 * traffic.pause_s)

    async def run() -> None:
        async with (
            aclosing(Client(url, key, traffic.over_socket, record)) as client,
            asyncio.TaskGroup() as calls,
        ):
            if traffic.kind == "rate":
                await arrive(client, calls)
            else:
                for _ in range(number, int(traffic.amount), shares):
                    calls.create_task(keep_calling(client))

    # A collection would look like a stall.
    gc.disable()
    try:
        uvloop.run(run())
    finally:
        gc.enable()
    return record
