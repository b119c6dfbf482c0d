"""Charges and refunds on their way to the database. They wait in memory for as long as it is away."""

import asyncio

from vartalaap.accounts.balances import Outcome
from vartalaap.accounts.bookkeeper import Bookkeeper
from vartalaap.accounts.keys import Key
from vartalaap.accounts.trips import Wait

BATCH = 500


class Outbox:
    def __init__(self, bookkeeper: Bookkeeper) -> None:
        self.wait = Wait()
        self._bookkeeper = bookkeeper
        self._unwritten: list[tuple[Outcome, asyncio.Event]] = []
        self._has_any = asyncio.Event()
        self._writing = asyncio.Lock()

    def __len__(self) -> int:
        return len(self._unwritten)

    def add(self, outcome: Outcome) -> asyncio.Event:
        """Gives an event that is set once the outcome is committed."""
        self._unwritten.append((outcome, written := asyncio.Event()))
        self._has_any.set()
        self.wait.begin()
        return written

    def has_refund_for(self, key: Key) -> bool:
        return any(outcome.key.id == key.id and not outcome.spoken for outcome, _ in self._unwritten)

    async def write_when_any(self) -> None:
        await self._has_any.wait()
        await self.write()

    async def write(self) -> None:
        """Returns once all that was added before the call is in the database."""
        await asyncio.shield(self._write_batches())  # a batch given up on half way would be written twice

    async def _write_batches(self) -> None:
        async with self._writing:
            for _ in range(0, len(self._unwritten), BATCH):
                self.wait.begin()
                outcomes, events = zip(*self._unwritten[:BATCH], strict=True)
                await self._bookkeeper.record(outcomes)
                del self._unwritten[: len(outcomes)]
                for written in events:
                    written.set()
                self.wait.end()
            if not self._unwritten:
                self._has_any.clear()
