"""What a key may spend: its credits and its monthly plan, less what utterances in progress have reserved.

Reserving takes nothing from the balance. It adds to a count that lapses unless a running server renews it,
so what a crashed server had reserved comes free by itself.
"""

import uuid
from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any

import msgspec
import sqlalchemy as sa

from vartalaap.accounts.keys import Key
from vartalaap.accounts.tables import api_keys, usage_log
from vartalaap.errors import SetupError

LEASE_S = 30.0
MAX_AMOUNT = 10**12  # of one top-up or plan, which keeps sums far inside 64 bits


class Plan(msgspec.Struct, frozen=True):
    monthly: int
    used: int
    remaining: int


class Funds(msgspec.Struct, frozen=True):
    balance: int | None  # pay-as-you-go credits; None for an unmetered key
    plan: Plan | None
    reserved: int


class Spoken(msgspec.Struct, frozen=True):
    id: uuid.UUID
    time: datetime
    request_id: str
    voice: str
    audio_s: float


class Outcome(msgspec.Struct, frozen=True):
    """How a reservation ended: with an utterance to charge for, or without."""

    key: Key
    characters: int
    spoken: Spoken | None


def _at_least_zero(value: sa.ColumnElement[int]) -> sa.ColumnElement[int]:
    return sa.case((value > _ZERO, value), else_=_ZERO)


# The statements are built once, since building one takes longer than running it.
_ZERO = sa.literal_column("0", sa.BigInteger)
_this_key = api_keys.c.id == sa.bindparam("key")
_characters = sa.bindparam("characters", type_=sa.BigInteger)
_reserved = sa.case((api_keys.c.reserved_until > sa.bindparam("now"), api_keys.c.reserved), else_=_ZERO)
_plan_used = sa.case((api_keys.c.plan_month >= sa.bindparam("month"), api_keys.c.plan_used), else_=_ZERO)
_spendable = _at_least_zero(api_keys.c.plan_monthly - _plan_used) + _at_least_zero(api_keys.c.credits)

_RESERVE = (
    api_keys.update()
    .where(_this_key, _spendable > _reserved)
    .values(reserved=_reserved + _characters, reserved_until=sa.bindparam("until"))
)
_RELEASE = (
    api_keys.update()
    .where(_this_key)
    .values(reserved=_at_least_zero(_reserved - _characters))
    .returning(api_keys.c.credits, api_keys.c.plan_monthly, api_keys.c.plan_used, api_keys.c.plan_month)
)
_FUNDS = sa.select(api_keys.c.credits, api_keys.c.plan_monthly, _plan_used, _reserved).where(_this_key)


def reserve(connection: sa.Connection, key_id: str, characters: int, now: datetime) -> bool:
    """Checks and reserves in one statement, so no other process can come between the two."""
    values = _about(key_id, now) | {"characters": characters, "until": now.timestamp() + LEASE_S}
    return connection.execute(_RESERVE, values).rowcount == 1


def renew(engine: sa.Engine, key_ids: Collection[str], now: datetime) -> None:
    with engine.begin() as connection:
        for key_id in sorted(key_ids):  # every process locks rows in one order
            connection.execute(
                api_keys.update().where(_this_key).values(reserved_until=now.timestamp() + LEASE_S),
                {"key": key_id},
            )


def record(engine: sa.Engine, outcomes: Sequence[Outcome], now: datetime) -> None:
    """Ends reservations, and logs and charges what was spoken. A repeat charges nothing more."""
    ids = [outcome.spoken.id for outcome in outcomes if outcome.spoken]
    with engine.begin() as connection:
        # A commit can succeed and its answer be lost; then the same outcomes come again.
        logged = set(connection.scalars(sa.select(usage_log.c.id).where(usage_log.c.id.in_(ids))))
        fresh = [outcome for outcome in outcomes if not (outcome.spoken and outcome.spoken.id in logged)]
        for key, of_key in groupby(sorted(fresh, key=attrgetter("key.id")), attrgetter("key")):
            _record_for(connection, key, list(of_key), now)


def _record_for(connection: sa.Connection, key: Key, outcomes: list[Outcome], now: datetime) -> None:
    released = _about(key.id, now) | {"characters": sum(outcome.characters for outcome in outcomes)}
    credits, monthly, used, month = connection.execute(_RELEASE, released).one()  # also locks the row
    if month < _month(now):
        used, month = 0, _month(now)
    entries = []
    for outcome in outcomes:
        if outcome.spoken is None:
            continue
        from_plan = from_credits = 0
        if key.metered:
            from_plan = _share_of_plan(outcome.characters, credits, monthly, used)
            from_credits = outcome.characters - from_plan
            used, credits = used + from_plan, credits - from_credits
        entries.append(
            msgspec.structs.asdict(outcome.spoken)
            | {"characters": outcome.characters, "from_plan": from_plan, "from_credits": from_credits}
        )
    if entries:
        connection.execute(usage_log.insert().values(key_id=key.id), entries)
        connection.execute(
            api_keys.update().where(_this_key),
            {"key": key.id, "credits": credits, "plan_used": used, "plan_month": month},
        )


def _share_of_plan(characters: int, credits: int, monthly: int, used: int) -> int:
    if monthly and credits <= 0:
        return characters  # the month's last utterance overruns the plan, or a debt would grow month by month
    return min(characters, max(monthly - used, 0))


def funds(engine: sa.Engine, key: Key, now: datetime) -> Funds:
    with engine.connect() as connection:
        credits, monthly, used, reserved = connection.execute(_FUNDS, _about(key.id, now)).one()
    return Funds(credits, Plan(monthly, used, max(monthly - used, 0)) if monthly else None, reserved)


def add_credits(engine: sa.Engine, key: Key, amount: int) -> None:
    _fund(engine, key, credits=api_keys.c.credits + amount)


def set_plan(engine: sa.Engine, key: Key, monthly: int) -> None:
    _fund(engine, key, plan_monthly=monthly)


def _fund(engine: sa.Engine, key: Key, **values: Any) -> None:
    if key.revoked_at:
        raise SetupError(f"{key.id} is revoked, so it could not spend anything")
    if not key.metered:
        raise SetupError(f"{key.id} is unmetered; for a limit, create a key with --credits or --monthly")
    with engine.begin() as connection:
        connection.execute(api_keys.update().where(_this_key).values(**values), {"key": key.id})


def _about(key_id: str, now: datetime) -> dict[str, Any]:
    return {"key": key_id, "now": now.timestamp(), "month": _month(now)}


def _month(now: datetime) -> int:
    return now.year * 100 + now.month
