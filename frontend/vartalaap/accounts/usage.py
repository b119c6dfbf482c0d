"""Reading the usage log."""

import uuid
from collections.abc import Iterator
from datetime import datetime

import msgspec
import sqlalchemy as sa

from vartalaap.accounts.balances import Funds, funds
from vartalaap.accounts.keys import Key
from vartalaap.accounts.tables import usage_log
from vartalaap.errors import ApiError


class UsageEntry(msgspec.Struct, frozen=True):
    """One utterance. For an unmetered key both `from_` fields are zero."""

    id: uuid.UUID
    time: datetime
    key_id: str
    request_id: str
    voice: str
    characters: int
    audio_s: float
    from_plan: int
    from_credits: int


class UsagePage(Funds, frozen=True):
    entries: list[UsageEntry]
    next_cursor: str | None


_newest_first = sa.select(*usage_log.c[UsageEntry.__struct_fields__]).order_by(usage_log.c.position.desc())


def usage_page(engine: sa.Engine, key: Key, limit: int, cursor: str | None, now: datetime) -> UsagePage:
    query = _newest_first.where(usage_log.c.key_id == key.id).limit(limit + 1)
    with engine.connect() as connection:
        if cursor:
            query = query.where(usage_log.c.position < _position(connection, key, cursor))
        found = [UsageEntry(*row) for row in connection.execute(query)]
    page, beyond = found[:limit], found[limit:]
    return UsagePage(
        **msgspec.structs.asdict(funds(engine, key, now)),
        entries=page,
        next_cursor=str(page[-1].id) if page and beyond else None,
    )


def entries(
    engine: sa.Engine, key: Key | None = None, since: datetime | None = None, limit: int | None = None
) -> Iterator[UsageEntry]:
    """Newest first, in constant memory however long the log is."""
    query = _newest_first.limit(limit)
    if key:
        query = query.where(usage_log.c.key_id == key.id)
    if since:
        query = query.where(usage_log.c.time >= since)
    with engine.connect() as connection:
        for row in connection.execute(query.execution_options(yield_per=1000)):
            yield UsageEntry(*row)


def _position(connection: sa.Connection, key: Key, cursor: str) -> int:
    # The cursor is an entry's id, because its position would tell how much other keys speak.
    unknown = ApiError(400, "cursor must be the next_cursor of an earlier page")
    try:
        entry = (usage_log.c.id == uuid.UUID(cursor)) & (usage_log.c.key_id == key.id)
    except ValueError:
        raise unknown from None
    position: int | None = connection.scalar(sa.select(usage_log.c.position).where(entry))
    if position is None:
        raise unknown
    return position
