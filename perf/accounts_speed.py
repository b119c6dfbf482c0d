"""What the accounts database adds to first audio: `authenticate` and `reserve`, on the wall clock.

    python perf/accounts_speed.py [postgresql://…]

It leaves two revoked keys and their usage in the database, so give it a scratch one.
"""

import asyncio
import random
import tempfile
import time
from pathlib import Path

import click
import numpy as np
import sqlalchemy as sa
import uvloop

from vartalaap.accounts.database import database
from vartalaap.accounts.keys import create_key, revoke_key
from vartalaap.accounts.ledger import Ledger
from vartalaap.settings import Settings


async def admissions(engine: sa.Engine, secret: str, rate: float, seconds: float) -> list[float]:
    """Milliseconds for each of a run of utterances that arrive at random and are settled as in service."""
    waits: list[float] = []
    arrivals = random.Random(0)

    async def utterance() -> None:
        start = time.perf_counter()
        reservation = await ledger.reserve(await ledger.authenticate(secret), 80)
        waits.append((time.perf_counter() - start) * 1000)
        await asyncio.sleep(0.5)
        reservation.settle("benchmark", "saanvi", 5.0)

    async with Ledger(engine, "") as ledger:
        async with asyncio.TaskGroup() as utterances:
            for _ in range(round(rate * seconds)):
                utterances.create_task(utterance())
                await asyncio.sleep(arrivals.expovariate(rate))
        revoke_key(engine, await ledger.authenticate(secret))
    return waits


@click.command(help=__doc__)
@click.argument("database_url", required=False)
@click.option("--rate", default=20.0, help="Utterances a second.")
@click.option("--seconds", default=15.0)
def main(database_url: str | None, rate: float, seconds: float) -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        database(Settings(Path(home), database_url=database_url)) as engine,
    ):
        for kind, credits in [("metered", 10**9), ("unmetered", None)]:
            waits = uvloop.run(admissions(engine, create_key(engine, credits=credits), rate, seconds))
            p50, p90, p99 = np.percentile(waits, [50, 90, 99])
            click.echo(
                f"{engine.dialect.name}, {kind}, {len(waits)} utterances: first {waits[0]:.2f} ms, "
                f"p50 {p50:.2f} ms, p90 {p90:.2f} ms, p99 {p99:.2f} ms"
            )


if __name__ == "__main__":
    main()
