import multiprocessing
import stat

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from click.testing import CliRunner

from tests.accounts.checks import any_keys
from vartalaap.accounts.database import database, open_database
from vartalaap.accounts.keys import PREFIX, all_keys, create_key, find_key, revoke_key
from vartalaap.accounts.tables import api_keys, metadata
from vartalaap.cli.migrate import migrate
from vartalaap.errors import SetupError
from vartalaap.settings import Settings


def test_the_migrations_build_exactly_the_tables(engine):
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_there_is_no_key_until_one_is_made_and_none_once_it_is_revoked(engine):
    assert not any_keys(engine)
    secret = create_key(engine)
    assert any_keys(engine)
    revoke_key(engine, find_key(engine, secret))
    assert not any_keys(engine)


def test_no_part_of_a_secret_is_stored(engine):
    secret = create_key(engine)
    with engine.connect() as connection:
        stored = repr(connection.execute(api_keys.select()).one()._asdict())
    assert secret.startswith(PREFIX)
    assert not any(secret[at : at + 10] in stored for at in range(len(secret) - 9))


def _open_and_add_a_key(settings, together):
    together.wait()
    assert CliRunner().invoke(migrate, obj=settings).output == "The database is up to date.\n"
    with database(settings) as engine:
        create_key(engine)


def test_processes_that_start_together_migrate_once(settings):
    together = multiprocessing.Barrier(4)
    starters = [
        multiprocessing.Process(target=_open_and_add_a_key, args=(settings, together)) for _ in range(4)
    ]
    for starter in starters:
        starter.start()
    for starter in starters:
        starter.join()
    with database(settings) as engine:
        assert len(all_keys(engine)) == 4


def test_a_newer_database_is_refused_and_left_alone(settings, engine):
    create_key(engine)
    with engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(SetupError, match="newer Vartalaap"):
        open_database(settings)
    assert any_keys(engine)


def test_the_sqlite_files_are_private_wherever_home_is(tmp_path):
    home = tmp_path / "मेरा 100% data?#"
    with database(Settings(home=home)) as engine:
        create_key(engine)
        names = ["", "accounts.db", "accounts.db-wal", "accounts.db-shm"]
        assert [stat.S_IMODE((home / name).stat().st_mode) for name in names] == [0o700, 0o600, 0o600, 0o600]


def test_a_file_that_is_no_database_is_reported_and_kept(tmp_path):
    (tmp_path / "accounts.db").write_text("my notes " * 50)
    with pytest.raises(SetupError, match=r"accounts\.db: file is not a database"):
        open_database(Settings(home=tmp_path))
    assert (tmp_path / "accounts.db").read_text() == "my notes " * 50


def test_a_home_that_is_a_file_is_reported(tmp_path):
    (tmp_path / "home").touch()
    with pytest.raises(SetupError, match="cannot open the database"):
        open_database(Settings(home=tmp_path / "home"))


@pytest.mark.parametrize(
    "url", ["hunter2", "mysql://me:hunter2@{}", "postgresql://me:a@hunter2@{}", "sqlite://"]
)
def test_an_unusable_url_is_explained_without_repeating_it(url, postgres_url):
    with pytest.raises(SetupError, match="VARTALAAP_DATABASE_URL must look like") as caught:
        open_database(Settings(database_url=url.format(postgres_url.rpartition("@")[2])))
    assert "hunter2" not in str(caught.value)


def test_a_wrong_password_is_reported_without_repeating_it(postgres_url):
    url = f"postgresql://test:hunter2@{postgres_url.rpartition('@')[2]}"
    with pytest.raises(SetupError, match="password authentication failed") as caught:
        open_database(Settings(database_url=url))
    assert "hunter2" not in str(caught.value)


def test_a_database_that_cannot_hold_devanagari_is_refused(postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    url = postgres_url.removesuffix("postgres") + "latin"
    with pytest.raises(SetupError, match="create it in UTF8"):
        open_database(Settings(database_url=url))
