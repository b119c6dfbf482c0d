"""Making, finding and revoking API keys. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

import msgspec
import sqlalchemy as sa

from vartalaap.accounts.tables import api_keys
from vartalaap.errors import SetupError

PREFIX = "vt_live_"

_live = api_keys.c.revoked_at.is_(None)


class Key(msgspec.Struct, frozen=True):
    id: str
    name: str
    voices: tuple[str, ...] | None
    metered: bool
    created_at: datetime
    revoked_at: datetime | None

    def allows(self, voice: str) -> bool:
        return self.voices is None or voice in self.voices


def digest_of(secret: str) -> str:
    # A secret is 192 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_key(
    engine: sa.Engine,
    name: str = "",
    voices: Collection[str] | None = None,
    credits: int | None = None,
    monthly: int | None = None,
) -> str:
    """Returns the secret, which cannot be had again. With neither credits nor a plan it is unmetered."""
    secret = PREFIX + secrets.token_hex(24)
    digest = digest_of(secret)
    with engine.begin() as connection:
        connection.execute(
            api_keys.insert().values(
                id=f"key_{digest[:12]}",
                digest=digest,
                name=name,
                voices=None if voices is None else sorted(set(voices)),
                created_at=datetime.now(UTC),
                credits=None if credits is None and monthly is None else credits or 0,
                plan_monthly=monthly or 0,
            )
        )
    return secret


def all_keys(engine: sa.Engine) -> list[Key]:
    return list(_select(engine, sa.true()).values())


def live_keys(engine: sa.Engine, digests: Collection[str]) -> dict[str, Key]:
    return _select(engine, _live & api_keys.c.digest.in_(digests))


def find_key(engine: sa.Engine, reference: str) -> Key:
    """The key that an operator means by an id, a name or the secret itself."""
    reference = reference.strip()
    exact = (api_keys.c.id == reference) | (api_keys.c.digest == digest_of(reference))
    named = (api_keys.c.name == reference) & (api_keys.c.name != "")
    # A name is often handed on from a revoked key to its successor.
    found = _select(engine, exact) or _select(engine, named & _live) or _select(engine, named)
    match list(found.values()):
        case [key]:
            return key
        case []:
            raise SetupError("no such key: give its id or name from `vartalaap keys list`, or the key itself")
        case several:
            raise SetupError(f"several keys have that name; give one id: {', '.join(k.id for k in several)}")


def revoke_key(engine: sa.Engine, key: Key) -> None:
    with engine.begin() as connection:
        connection.execute(
            api_keys.update().where(api_keys.c.id == key.id, _live).values(revoked_at=datetime.now(UTC))
        )


def _select(engine: sa.Engine, condition: sa.ColumnElement[bool]) -> dict[str, Key]:
    with engine.connect() as connection:
        rows = connection.execute(api_keys.select().where(condition).order_by(api_keys.c.created_at))
        return {row.digest: _key(row) for row in rows}


def _key(row: sa.Row[*tuple[Any, ...]]) -> Key:
    voices = None if row.voices is None else tuple(row.voices)
    return Key(row.id, row.name, voices, row.credits is not None, row.created_at, row.revoked_at)
