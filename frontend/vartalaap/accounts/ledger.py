"""Accounts as the server sees them: authenticate, reserve, then settle or refund."""

import asyncio
import logging
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Self

import sqlalchemy as sa

from vartalaap.accounts.balances import PERIOD_S, Outcome, Spoken
from vartalaap.accounts.bookkeeper import Bookkeeper
from vartalaap.accounts.database import cause
from vartalaap.accounts.dictionaries import POLL_EVERY_S, Dictionaries
from vartalaap.accounts.keyring import TRUSTED_S, Keyring
from vartalaap.accounts.keys import Key
from vartalaap.accounts.outbox import Outbox
from vartalaap.accounts.trips import PATIENCE_S, Errands, Wait, database_trip, unavailable
from vartalaap.accounts.usage import UsagePage, usage_page
from vartalaap.errors import ApiError, WorkerGone

logger = logging.getLogger(__name__)

# A write waits for the disk, and a request that arrives meanwhile waits for it. So writes are pooled.
BETWEEN_WRITES_S = 0.025
REFRESH_EVERY_S = TRUSTED_S / 3
RENEW_EVERY_S = PERIOD_S / 3


class Reservation:
    """Characters set aside for one utterance. The first `settle` or `refund` counts, and neither blocks."""

    def __init__(self, ledger: "Ledger", key: Key, characters: int) -> None:
        self._ledger = ledger
        self.key = key
        self.characters = characters
        # Called if the database goes away before this is settled or refunded.
        self.on_lost: Callable[[], None] | None = None
        self._charge: tuple[Spoken, asyncio.Event] | None = None

    def settle(self, request_id: str, voice: str, audio_s: float) -> None:
        # One value that the database refuses would hold up every charge behind it.
        storable = request_id.replace("\0", "?").encode(errors="replace").decode()
        spoken = Spoken(uuid.uuid4(), self._ledger.clock(), storable, voice, float(audio_s))
        if written := self._ledger.end(self, spoken):
            self._charge = spoken, written

    async def confirm(self) -> None:
        """After `settle`, and before the caller is told of the end. If this raises, the utterance is free."""
        if self._charge:
            spoken, written = self._charge
            try:
                await asyncio.wait_for(written.wait(), PATIENCE_S)
            except TimeoutError:
                # It may be on its way, and arrive yet.
                self._ledger.retract(self.key, spoken)
                raise WorkerGone from None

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
        self._errands = Errands(engine)
        self._billing_url = billing_url
        self._keyring = Keyring(engine)
        self._bookkeeper = Bookkeeper(engine, clock)
        self._open: set[Reservation] = set()
        self._outbox = Outbox(self._bookkeeper)
        self._polling = Wait()
        self._chores: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        with suppress(ApiError):
            async with database_trip():  # so the first request doesn't pay to connect and to compile SQL
                await self._keyring.look_up("")
                await self._bookkeeper.reserve("", 0)
                await self.dictionaries.refresh()
        self._chores = [
            asyncio.create_task(_every(BETWEEN_WRITES_S, self._outbox.write_when_any)),
            asyncio.create_task(_every(REFRESH_EVERY_S, self._keyring.refresh)),
            asyncio.create_task(_every(RENEW_EVERY_S, self._bookkeeper.renew)),
            asyncio.create_task(_every(POLL_EVERY_S, self._poll)),
            asyncio.create_task(_every(POLL_EVERY_S, self._tell_if_lost)),
        ]
        return self

    async def __aexit__(self, *_: object) -> None:
        for chore in self._chores:
            chore.cancel()
        await asyncio.wait(self._chores)
        for reservation in list(self._open):
            reservation.refund()
        try:
            async with database_trip():
                await self._outbox.write()
                await self._bookkeeper.close()
        except ApiError:
            logger.error("%d charges and refunds were not recorded", len(self._outbox))

    @property
    def is_available(self) -> bool:
        """Whether the database can be both read and written."""
        return not (self._polling.is_overlong or self._outbox.wait.is_overlong)

    async def authenticate(self, secret: str) -> Key:
        if key := self._keyring.recall(secret):
            return key
        if self._polling.is_overlong:
            raise unavailable()  # or look-ups would pile up behind those that hang
        async with database_trip():
            if key := await self._keyring.look_up(secret):
                return key
        raise ApiError(401, "invalid api key")

    async def reserve(self, key: Key, characters: int) -> Reservation:
        if self._outbox.wait.is_overlong:
            raise unavailable()
        reservation = Reservation(self, key, characters)
        if key.metered and not await self._set_aside(reservation):
            raise ApiError(402, f"out of credits: top up at {self._billing_url} (or move to a monthly plan)")
        self._open.add(reservation)
        return reservation

    async def usage(self, key: Key, limit: int, cursor: str | None = None) -> UsagePage:
        async with database_trip():
            await self._outbox.write()
            return await self._errands.run(usage_page, key, limit, cursor, self.clock())

    def end(self, reservation: Reservation, spoken: Spoken | None) -> asyncio.Event | None:
        """If there is anything to write, gives an event that is set once it is committed."""
        reservation.on_lost = None
        if reservation in self._open:
            self._open.remove(reservation)
            if spoken or reservation.key.metered:
                return self._outbox.add(Outcome(reservation.key, reservation.characters, spoken))
        return None

    def retract(self, key: Key, spoken: Spoken) -> None:
        self._outbox.add(Outcome(key, 0, None, retracts=spoken.id))

    def merge(self, kept: Reservation, later: Reservation) -> None:
        if {kept, later} <= self._open:
            self._open.remove(later)
            kept.characters += later.characters
        else:
            later.refund()

    async def _set_aside(self, reservation: Reservation) -> bool:
        try:
            async with database_trip():
                if await self._try_to_set_aside(reservation):
                    return True
                if self._outbox.has_refund_for(reservation.key):
                    await self._outbox.write()
                return await self._try_to_set_aside(reservation)
        except ApiError:
            # A refund of nothing, which is retried until it is written. On a full disk reading still works.
            self._outbox.add(Outcome(reservation.key, 0, None))
            raise

    async def _try_to_set_aside(self, reservation: Reservation) -> bool:
        def give_back(attempt: asyncio.Future[bool]) -> None:
            if not attempt.exception() and attempt.result():
                self._outbox.add(Outcome(reservation.key, reservation.characters, None))

        attempt = self._bookkeeper.reserve(reservation.key.id, reservation.characters)
        try:
            return await asyncio.shield(attempt)
        except asyncio.CancelledError:
            attempt.add_done_callback(give_back)  # the caller has left, but the thread goes on
            raise

    async def _poll(self) -> None:
        self._polling.begin()
        await self.dictionaries.refresh()
        self._polling.end()

    async def _tell_if_lost(self) -> None:
        if not self.is_available:
            for reservation in list(self._open):
                if reservation.on_lost:
                    reservation.on_lost()


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await chore()
        except Exception as error:  # whatever it was, billing and revocation must go on
            logger.error("the accounts database failed, will retry: %s", cause(error))
            await asyncio.sleep(1)
