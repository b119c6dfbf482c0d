"""Databases that earlier versions wrote, dumped into `released/`, open with all that they held."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from vartalaap.accounts.balances import Plan
from vartalaap.accounts.database import FILE_NAME, database
from vartalaap.accounts.keys import PREFIX, all_keys
from vartalaap.accounts.ledger import Ledger
from vartalaap.accounts.tables import metadata

pytestmark = pytest.mark.anyio
RELEASED = Path(__file__).with_name("released")
THEN = datetime(2027, 1, 15, 9, 30, tzinfo=UTC)


@pytest.fixture(params=["v1", "v2"])
def version(request):
    return request.param


@pytest.fixture
def upgraded(settings, version):
    if settings.database_url:
        with psycopg.connect(settings.database_url) as connection:
            connection.execute((RELEASED / f"{version}.postgresql.sql").read_bytes())
    else:
        settings.home.mkdir()
        with closing(sqlite3.connect(settings.home / FILE_NAME)) as connection:
            connection.executescript((RELEASED / f"{version}.sqlite.sql").read_text(encoding="utf-8"))
    with database(settings) as engine:
        yield engine


def test_it_has_todays_tables_and_every_key(upgraded):
    with upgraded.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert [(key.name, key.voices, key.metered, bool(key.revoked_at)) for key in all_keys(upgraded)] == [
        ("क्लिनिक", ("kiara", "saanvi"), True, False),
        ("free", None, False, False),
        ("old", None, True, True),
    ]


async def test_a_key_keeps_its_secret_balance_plan_and_log_and_dictionary_and_can_go_on(upgraded, version):
    async with Ledger(upgraded, "", lambda: THEN) as ledger:
        key = await ledger.authenticate(PREFIX + "1" * 48)
        (await ledger.reserve(key, 20)).settle("later", "kiara", 1)
        page, words = await ledger.usage(key, 10), await ledger.dictionaries.entries(key)
    assert [(entry.word, entry.say) for entry in words] == {"v1": [], "v2": [("OPD", "ओ पी डी")]}[version]
    assert page.reserved == 0
    assert (page.balance, page.plan) == (950, Plan(monthly=100, used=100, remaining=0))
    assert [(e.request_id, e.time, e.characters, e.from_plan, e.from_credits) for e in page.entries] == [
        ("later", THEN, 20, 0, 20),
        ("turn-1", THEN, 130, 100, 30),
    ]
