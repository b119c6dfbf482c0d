"""What a key may spend: its credits and its monthly plan, less what utterances in progress have reserved.

Reserving takes nothing from the balance. It adds to a count for the current period of 15 s, and only that and
the previous period's count are heeded. A running process keeps moving its share into the current period, so a
dead one's share comes free by itself, however busy the key is.
"""

import uuid
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from vartalaap.accounts.keys import Key
from vartalaap.accounts.tables import api_keys, usage_log
from vartalaap.errors import SetupError

PERIOD_S = 15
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
    # The id of an earlier outcome's utterance, which is to be free after all.
    retracts: uuid.UUID | None = None


class Hold(NamedTuple):
    """All that one process has reserved of a key, and the end of the period in which it is counted."""

    characters: int = 0
    until: float = 0


def _at_least_zero(value: sa.ColumnElement[int]) -> sa.ColumnElement[int]:
    return sa.case((value > _ZERO, value), else_=_ZERO)


# The statements are built once, since building one takes longer than running it.
_ZERO = sa.literal_column("0", sa.BigInteger)
_this_key = api_keys.c.id == sa.bindparam("key")
_plan_used = sa.case((api_keys.c.plan_month >= sa.bindparam("month"), api_keys.c.plan_used), else_=_ZERO)
_spendable = _at_least_zero(api_keys.c.plan_monthly - _plan_used) + _at_least_zero(api_keys.c.credits)

# The row's period may be over, or, by another machine's clock, ahead of ours.
_our_end = sa.bindparam("period_end", type_=sa.Double)
_is_current = api_keys.c.reserved_until >= _our_end
_period_end = sa.case((_is_current, api_keys.c.reserved_until), else_=_our_end)
_in_this_period = sa.case((_is_current, api_keys.c.reserved), else_=_ZERO)
_in_the_last = sa.case(
    (_is_current, api_keys.c.reserved_before),
    (api_keys.c.reserved_until >= _our_end - PERIOD_S, api_keys.c.reserved),
    else_=_ZERO,
)
_reserved = _in_this_period + _in_the_last


def _less_our_hold(count: sa.ColumnElement[int], until: sa.ColumnElement[float]) -> sa.ColumnElement[int]:
    held = sa.bindparam("held", type_=sa.BigInteger)
    return _at_least_zero(count - sa.case((until == sa.bindparam("held_until"), held), else_=_ZERO))


_HOLD = (
    api_keys.update()
    .where(_this_key)
    .values(
        reserved=_less_our_hold(_in_this_period, _period_end) + sa.bindparam("wanted", type_=sa.BigInteger),
        reserved_before=_less_our_hold(_in_the_last, _period_end - PERIOD_S),
        reserved_until=_period_end,
    )
    .returning(api_keys.c.reserved_until)
)
_RESERVE = _HOLD.where(_spendable > _reserved)
_RELEASE = _HOLD.returning(*api_keys.c["credits", "plan_monthly", "plan_used", "plan_month"])
_FUNDS = sa.select(api_keys.c.credits, api_keys.c.plan_monthly, _plan_used, _reserved).where(_this_key)
_LOGGED = sa.select(usage_log.c.id).where(usage_log.c.id.in_(sa.bindparam("ids", expanding=True)))


def reserve(connection: sa.Connection, key_id: str, held: Hold, more: int, now: datetime) -> Hold | None:
    """Checks and reserves in one statement, so no other process can come between the two."""
    wanted = held.characters + more
    until = connection.scalar(_RESERVE, _changing(key_id, held, wanted, now))
    return None if until is None else Hold(wanted, until)


def renew(connection: sa.Connection, key_id: str, held: Hold, now: datetime) -> Hold:
    until = connection.execute(_HOLD, _changing(key_id, held, held.characters, now)).scalar_one()
    return Hold(held.characters, until)


def record(
    engine: sa.Engine, outcomes: Sequence[Outcome], holds: Mapping[str, Hold], now: datetime
) -> dict[str, Hold]:
    """Ends reservations, and logs and charges what was spoken. A repeat charges nothing more."""
    with engine.begin() as connection:
        if engine.dialect.name == "postgresql":
            # Or a machine that vanishes in the middle would leave its keys locked for hours.
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '10s'")
        # Every process locks rows in one order.
        by_key = groupby(sorted(outcomes, key=attrgetter("key.id")), attrgetter("key"))
        return {
            key.id: _record_for(connection, key, list(of_key), holds.get(key.id, Hold()), now)
            for key, of_key in by_key
        }


def _record_for(
    connection: sa.Connection, key: Key, outcomes: list[Outcome], held: Hold, now: datetime
) -> Hold:
    left = max(held.characters - sum(outcome.characters for outcome in outcomes), 0)
    locked = connection.execute(_RELEASE, _changing(key.id, held, left, now))
    until, credits, monthly, used, month = locked.one()
    if month < _month(now):
        used, month = 0, _month(now)
    if retracted := {outcome.retracts for outcome in outcomes if outcome.retracts}:
        deletion = usage_log.delete().where(usage_log.c.id.in_(retracted))
        for entry in connection.execute(deletion.returning(*usage_log.c["from_plan", "from_credits"])):
            if key.metered:
                used, credits = max(used - entry.from_plan, 0), credits + entry.from_credits
    # A commit can succeed and its answer be lost; then the same outcomes come again.
    ids = [outcome.spoken.id for outcome in outcomes if outcome.spoken]
    passed_over = {*connection.scalars(_LOGGED, {"ids": ids}), *retracted}
    entries = []
    for outcome in outcomes:
        if outcome.spoken is None or outcome.spoken.id in passed_over:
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
    if key.metered:
        connection.execute(
            api_keys.update().where(_this_key),
            {"key": key.id, "credits": credits, "plan_used": used, "plan_month": month},
        )
    return Hold(left, until)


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
    return {"key": key_id, "period_end": (now.timestamp() // PERIOD_S + 1) * PERIOD_S, "month": _month(now)}


def _changing(key_id: str, held: Hold, wanted: int, now: datetime) -> dict[str, Any]:
    return _about(key_id, now) | {"held": held.characters, "held_until": held.until, "wanted": wanted}


def _month(now: datetime) -> int:
    return now.year * 100 + now.month
