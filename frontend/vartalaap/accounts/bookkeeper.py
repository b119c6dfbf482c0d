"""The one thread on which a server changes balances, so that its writes never wait on each other's locks."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import TypeVar

import sqlalchemy as sa

from vartalaap.accounts import balances
from vartalaap.accounts.balances import Hold, Outcome

T = TypeVar("T")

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
        self._holds: dict[str, Hold] = {}

    def reserve(self, key_id: str, characters: int) -> asyncio.Future[bool]:
        return asyncio.wrap_future(self._thread.submit(self._reserve, key_id, characters))

    def record(self, outcomes: Sequence[Outcome]) -> asyncio.Future[None]:
        return asyncio.wrap_future(self._thread.submit(self._record, outcomes))

    def renew(self) -> asyncio.Future[None]:
        return asyncio.wrap_future(self._thread.submit(self._renew))

    async def close(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._disconnect))
        self._thread.shutdown()

    def _reserve(self, key_id: str, characters: int) -> bool:
        held = self._holds.get(key_id, Hold())
        if hold := self._quickly(balances.reserve, key_id, held, characters):
            self._holds[key_id] = hold
        return hold is not None

    def _record(self, outcomes: Sequence[Outcome]) -> None:
        holds = self._holds | balances.record(self._engine, outcomes, self._holds, self._clock())
        self._holds = {key_id: hold for key_id, hold in holds.items() if hold.characters}

    def _renew(self) -> None:
        for key_id, held in self._holds.items():
            self._holds[key_id] = self._quickly(balances.renew, key_id, held)

    def _quickly(self, statement: Callable[..., T], *arguments: object) -> T:
        try:
            return statement(self._connection(), *arguments, self._clock())
        except sa.exc.DBAPIError as error:
            if not error.connection_invalidated:
                raise
        # The database restarted, or dropped an idle connection. Asking first would cost a second trip.
        self._disconnect()
        return statement(self._connection(), *arguments, self._clock())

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
