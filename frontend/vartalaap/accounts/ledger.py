"""Accounts as the server sees them: authenticate, reserve, then settle or refund."""

import asyncio
import logging
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Self

import sqlalchemy as sa

from vartalaap.accounts.balances import LEASE_S, Outcome, Spoken
from vartalaap.accounts.bookkeeper import Bookkeeper
from vartalaap.accounts.database import cause
from vartalaap.accounts.dictionaries import POLL_EVERY_S, Dictionaries
from vartalaap.accounts.keyring import TRUSTED_S, Keyring
from vartalaap.accounts.keys import Key
from vartalaap.accounts.trips import database_trip, unavailable
from vartalaap.accounts.usage import UsagePage, usage_page
from vartalaap.errors import ApiError

logger = logging.getLogger(__name__)

WRITE_EVERY_S = 0.25  # a write waits for the disk, and a request that arrives meanwhile waits for it
REFRESH_EVERY_S = TRUSTED_S / 3
RENEW_EVERY_S = LEASE_S / 3
BATCH = 500
MAX_UNWRITTEN = 100_000


class Reservation:
    """Characters set aside for one utterance. The first `settle` or `refund` counts, and neither blocks."""

    def __init__(self, ledger: "Ledger", key: Key, characters: int) -> None:
        self._ledger = ledger
        self.key = key
        self.characters = characters

    def settle(self, request_id: str, voice: str, audio_s: float) -> None:
        # One value that the database refuses would hold up every charge behind it.
        storable = request_id.replace("\0", "?").encode(errors="replace").decode()
        self._ledger.end(self, Spoken(uuid.uuid4(), self._ledger.clock(), storable, voice, float(audio_s)))

    def refund(self) -> None:
        self._ledger.end(self, None)

    def absorb(self, other: "Reservation") -> None:
        """Takes over a later reservation of the same key, so that the two are settled as one."""
        self._ledger.merge(self, other)


class Ledger:
    """An async context manager, for use on one event loop. Leaving it writes what is still unwritten."""

    def __init__(
        self, engine: sa.Engine, billing_url: str, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self.clock = clock
        self.dictionaries = Dictionaries(engine)
        self._engine = engine
        self._billing_url = billing_url
        self._keyring = Keyring(engine)
        self._bookkeeper = Bookkeeper(engine, clock)
        self._open: set[Reservation] = set()
        self._unwritten: list[Outcome] = []
        self._writing = asyncio.Lock()
        self._chores: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        with suppress(ApiError):
            async with database_trip():  # so the first request doesn't pay to connect and to compile SQL
                await self._keyring.look_up("")
                await self._bookkeeper.reserve("", 0)
                await self.dictionaries.refresh()
        self._chores = [
            asyncio.create_task(_every(WRITE_EVERY_S, self._write)),
            asyncio.create_task(_every(REFRESH_EVERY_S, self._keyring.refresh)),
            asyncio.create_task(_every(RENEW_EVERY_S, self._renew)),
            asyncio.create_task(_every(POLL_EVERY_S, self.dictionaries.refresh)),
        ]
        return self

    async def __aexit__(self, *_: object) -> None:
        for chore in self._chores:
            chore.cancel()
        await asyncio.wait(self._chores)
        for reservation in list(self._open):
            reservation.refund()
        try:
            await self._write()
        except sa.exc.SQLAlchemyError as error:
            logger.error("%d utterances were not recorded: %s", len(self._unwritten), cause(error))
        await self._bookkeeper.close()

    async def authenticate(self, secret: str) -> Key:
        if key := self._keyring.recall(secret):
            return key
        async with database_trip():
            if key := await self._keyring.look_up(secret):
                return key
        raise ApiError(401, "invalid api key")

    async def reserve(self, key: Key, characters: int) -> Reservation:
        if len(self._unwritten) >= MAX_UNWRITTEN:
            raise unavailable()
        reservation = Reservation(self, key, characters)
        if key.metered and not await self._set_aside(reservation):
            raise ApiError(402, f"out of credits: top up at {self._billing_url} (or move to a monthly plan)")
        self._open.add(reservation)
        return reservation

    async def usage(self, key: Key, limit: int, cursor: str | None = None) -> UsagePage:
        async with database_trip():
            await self._write()
            return await asyncio.to_thread(usage_page, self._engine, key, limit, cursor, self.clock())

    def end(self, reservation: Reservation, spoken: Spoken | None) -> None:
        if reservation in self._open:
            self._open.remove(reservation)
            if spoken or reservation.key.metered:
                self._unwritten.append(Outcome(reservation.key, reservation.characters, spoken))

    def merge(self, kept: Reservation, later: Reservation) -> None:
        if {kept, later} <= self._open:
            self._open.remove(later)
            kept.characters += later.characters
        else:
            later.refund()

    async def _set_aside(self, reservation: Reservation) -> bool:
        async with database_trip():
            if await self._try_to_set_aside(reservation):
                return True
            if any(ended.key.id == reservation.key.id and not ended.spoken for ended in self._unwritten):
                await self._write()  # a refund is waiting
            return await self._try_to_set_aside(reservation)

    async def _try_to_set_aside(self, reservation: Reservation) -> bool:
        def give_back(attempt: asyncio.Future[bool]) -> None:
            if not attempt.exception() and attempt.result():
                self._unwritten.append(Outcome(reservation.key, reservation.characters, None))

        attempt = self._bookkeeper.reserve(reservation.key.id, reservation.characters)
        try:
            return await asyncio.shield(attempt)
        except asyncio.CancelledError:
            attempt.add_done_callback(give_back)  # the caller has left, but the thread goes on
            raise

    async def _write(self) -> None:
        """Returns once every reservation that had ended before the call is in the database."""
        await asyncio.shield(self._write_batches())  # a batch given up on half way would be written twice

    async def _write_batches(self) -> None:
        async with self._writing:
            for _ in range(0, len(self._unwritten), BATCH):
                batch = self._unwritten[:BATCH]
                await self._bookkeeper.record(batch)
                del self._unwritten[: len(batch)]

    async def _renew(self) -> None:
        if key_ids := {reservation.key.id for reservation in self._open if reservation.key.metered}:
            await self._bookkeeper.renew(key_ids)


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await chore()
        except Exception as error:  # whatever it was, billing and revocation must go on
            logger.error("the accounts database failed, will retry: %s", cause(error))
            await asyncio.sleep(1)
