"""The one thread on which a server changes balances, so that its writes never wait on each other's locks."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import sqlalchemy as sa

from vartalaap.accounts import balances

# A reservation lost to a power cut harms nobody, so it needn't wait for the disk. Charges do wait.
WITHOUT_WAITING_FOR_THE_DISK = {
    "sqlite": ["PRAGMA synchronous = NORMAL", "PRAGMA wal_autocheckpoint = 0"],
    "postgresql": ["SET synchronous_commit = off"],
}


class Bookkeeper:
    """Jobs run in the order they are given."""

    def __init__(self, engine: sa.Engine, clock: Callable[[], datetime]) -> None:
        self._engine = engine
        self._clock = clock
        self._thread = ThreadPoolExecutor(1, "bookkeeper")
        self._reserving: sa.Connection | None = None

    def reserve(self, key_id: str, characters: int) -> asyncio.Future[bool]:
        return asyncio.wrap_future(self._thread.submit(self._reserve, key_id, characters))

    def record(self, outcomes: Sequence[balances.Outcome]) -> asyncio.Future[None]:
        return asyncio.wrap_future(
            self._thread.submit(balances.record, self._engine, outcomes, self._clock())
        )

    def renew(self, key_ids: Collection[str]) -> asyncio.Future[None]:
        return asyncio.wrap_future(self._thread.submit(balances.renew, self._engine, key_ids, self._clock()))

    async def close(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._disconnect))
        self._thread.shutdown()

    def _reserve(self, key_id: str, characters: int) -> bool:
        try:
            return balances.reserve(self._connection(), key_id, characters, self._clock())
        except sa.exc.DBAPIError as error:
            if not error.connection_invalidated:
                raise
        # The database restarted, or dropped an idle connection. Asking first would cost a second trip.
        self._disconnect()
        return balances.reserve(self._connection(), key_id, characters, self._clock())

    def _connection(self) -> sa.Connection:
        if self._reserving is None or self._reserving.invalidated:
            self._reserving = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            for setting in WITHOUT_WAITING_FOR_THE_DISK[self._engine.dialect.name]:
                self._reserving.exec_driver_sql(setting)
        return self._reserving

    def _disconnect(self) -> None:
        if self._reserving is not None:
            self._reserving.invalidate()  # its settings must not go back into the pool
            self._reserving.close()
            self._reserving = None
