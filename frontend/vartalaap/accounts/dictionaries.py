"""Each key's pronunciation dictionary: stored in the database, and held in memory by every server."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec
import sqlalchemy as sa

from vartalaap.accounts.keys import Key
from vartalaap.accounts.tables import dictionaries
from vartalaap.accounts.trips import Errands, database_trip, unavailable
from vartalaap.errors import ApiError
from vartalaap.text.normalise.dictionary import MAX_ENTRIES, NO_DICTIONARY, Dictionary, Entry

POLL_EVERY_S = 0.25
# A caller's next request may reach another process, so a change is answered once all have had time to look.
SPREAD_S = POLL_EVERY_S + 0.1

# From the entries that there are to those that there shall be. Of two for one word, the later counts.
Change = Callable[[list[Entry]], Iterable[Entry]]


class _Held(NamedTuple):
    revision: int
    dictionary: Dictionary


class Dictionaries:
    def __init__(self, engine: sa.Engine) -> None:
        self._errands = Errands(engine)
        self._held: Mapping[str, _Held] | None = None
        self._refreshing = asyncio.Lock()

    def of(self, key: Key) -> Dictionary:
        if self._held is None:
            raise unavailable()  # rather than speak without it
        return held.dictionary if (held := self._held.get(key.id)) else NO_DICTIONARY

    async def entries(self, key: Key) -> list[Entry]:
        async with database_trip():
            _, entries = await self._errands.run(_read, key.id)
        return entries

    async def edit(self, key: Key, change: Change) -> list[Entry]:
        """All or nothing. Gives the entries as they now stand."""
        async with database_trip():
            entries = await self._errands.run(_edit, key.id, change)
            await self.refresh()
        await asyncio.sleep(SPREAD_S)
        return entries

    async def refresh(self) -> None:
        async with self._refreshing:
            self._held = await self._errands.run(_up_to_date, self._held or {})


def check_size(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise ApiError(413, f"a dictionary holds at most {MAX_ENTRIES} entries")


def _up_to_date(engine: sa.Engine, held: Mapping[str, _Held]) -> dict[str, _Held]:
    with engine.connect() as connection:
        revisions = connection.execute(sa.select(dictionaries.c.key_id, dictionaries.c.revision)).all()
    current = {}
    for key_id, revision in revisions:
        if key_id in held and held[key_id].revision == revision:
            current[key_id] = held[key_id]
        else:
            revision, entries = _read(engine, key_id)
            current[key_id] = _Held(revision, Dictionary(entries))
    return current


def _read(engine: sa.Engine, key_id: str) -> tuple[int, list[Entry]]:
    with engine.connect() as connection:
        row = connection.execute(dictionaries.select().where(dictionaries.c.key_id == key_id)).first()
    return (row.revision, msgspec.convert(row.entries, list[Entry])) if row else (0, [])


def _edit(engine: sa.Engine, key_id: str, change: Change) -> list[Entry]:
    """Holds no lock while it works, and starts again if another change came first."""
    while True:
        revision, before = _read(engine, key_id)
        after = list({entry.key: entry for entry in change(before)}.values())
        check_size(len(after))
        if _replace(engine, key_id, revision, after):
            return after


def _replace(engine: sa.Engine, key_id: str, revision: int, entries: list[Entry]) -> bool:
    if not revision:
        with suppress(sa.exc.IntegrityError), engine.begin() as connection:
            connection.execute(dictionaries.insert().values(key_id=key_id, revision=0, entries=[]))
    unchanged = (dictionaries.c.key_id == key_id) & (dictionaries.c.revision == revision)
    update = dictionaries.update().values(revision=revision + 1, entries=msgspec.to_builtins(entries))
    with engine.begin() as connection:
        return connection.execute(update.where(unchanged)).rowcount == 1
