"""`python -m perf.sizing postgresql://…`: the two costs that grow with a fleet, and not only with its work.

It leaves a revoked key and its usage in the database, so give it a scratch one.
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

import click
import psutil
import sqlalchemy as sa
import uvloop

from perf.no_ops.service import no_op_engine
from perf.overhead import cpu_seconds
from vartalaap.accounts.database import database
from vartalaap.accounts.keys import create_key, revoke_key
from vartalaap.accounts.ledger import BETWEEN_WRITES_S, Ledger
from vartalaap.engine.replica import BEAT_SECONDS, Replica
from vartalaap.engine.triton import Triton
from vartalaap.settings import Settings

WATCHES, WATCH_SECONDS, UTTERANCES = 100, 4, 100


async def report_costs(triton: Triton) -> str:
    """One worker that follows many engines does the same work as this."""
    engine = psutil.Process(triton.process.pid)
    parts = {psutil.Process(): "worker"} | dict.fromkeys([engine, *engine.children()], "engine")
    replicas = [Replica(triton.address) for _ in range(WATCHES)]
    await asyncio.sleep(1)
    before = cpu_seconds(parts)
    await asyncio.sleep(WATCH_SECONDS)
    used = cpu_seconds(parts) - before
    await asyncio.gather(*(replica.aclose() for replica in replicas))
    reports = WATCHES * WATCH_SECONDS / BEAT_SECONDS
    return ", ".join(f"{1000 * seconds / reports:.2f} ms in the {name}" for name, seconds in used.items())


async def ledger_costs(accounts: sa.Engine) -> str:
    """Each of the two locks the key's row, for a little less than this."""
    reserving, charging = [], []
    async with Ledger(accounts, "") as ledger:
        key = await ledger.authenticate(create_key(accounts, credits=10**9))
        for _ in range(UTTERANCES):
            started = time.perf_counter()
            reservation = await ledger.reserve(key, 80)
            reserving.append(time.perf_counter() - started)
            await asyncio.sleep(BETWEEN_WRITES_S)
            started = time.perf_counter()
            reservation.settle("benchmark", "saanvi", 5.0)
            await reservation.confirm()
            charging.append(time.perf_counter() - started)
    revoke_key(accounts, key)
    reserve_ms, charge_ms = (1000 * statistics.median(times) for times in (reserving, charging))
    return f"{reserve_ms:.2f} ms to reserve, {charge_ms:.2f} ms to charge"


@click.command(help=__doc__)
@click.argument("database_url")
def main(database_url: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        with database(Settings(Path(home), database_url=database_url)) as accounts:
            print("An utterance, median:", uvloop.run(ledger_costs(accounts)))
        with no_op_engine(Path(home)) as triton:
            print("A report's CPU time:", uvloop.run(report_costs(triton)))


if __name__ == "__main__":
    main()
