"""Opens the database, SQLite or PostgreSQL, and brings its tables up to date."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import alembic.command
import alembic.config
import alembic.util
import sqlalchemy as sa

from vartalaap.errors import SetupError
from vartalaap.settings import Settings

FILE_NAME = "accounts.db"
MIGRATION_LOCK = 0x76617274  # any number that other programs on the same PostgreSQL won't pick
# Left alone, libpq waits minutes for a server that has gone. The URL can override these.
POSTGRES_DEFAULTS = {
    "connect_timeout": "5",
    "tcp_user_timeout": "10000",
    "keepalives_idle": "5",
    "keepalives_interval": "5",
    "client_encoding": "utf8",
}


def open_database(settings: Settings) -> sa.Engine:
    url = _url(settings)
    engine = sa.create_engine(url, pool_pre_ping=True, hide_parameters=True)
    alone = _alone_in_sqlite if engine.dialect.name == "sqlite" else _alone_in_postgres
    try:
        with alone(engine) as connection:
            _migrate(connection)
    except BaseException as error:
        engine.dispose()
        if isinstance(error, sa.exc.DBAPIError | OSError):
            raise SetupError(f"cannot open the database {_name(url)}: {cause(error)}") from None
        raise
    return engine


@contextmanager
def database(settings: Settings) -> Iterator[sa.Engine]:
    """The database for the length of one command."""
    engine = open_database(settings)
    try:
        yield engine
    except sa.exc.DBAPIError as error:
        raise SetupError(f"the database {_name(engine.url)} failed: {cause(error)}") from None
    finally:
        engine.dispose()


def cause(error: BaseException) -> str:
    """What went wrong in the driver's words, without the statement or its values."""
    if isinstance(error, sa.exc.StatementError) and error.orig:
        error = error.orig
    return str(error).partition("\n")[0] or type(error).__name__


def _url(settings: Settings) -> sa.URL:
    if settings.database_url is None:
        return sa.URL.create("sqlite", database=str(settings.home / FILE_NAME))
    try:
        url = sa.make_url(settings.database_url)
    except (sa.exc.ArgumentError, ValueError):
        pass
    else:
        # An @ left in the host is the tail of a password, which the driver's error would show.
        if url.get_backend_name() in ("postgresql", "postgres") and "@" not in (url.host or ""):
            return url.set(drivername="postgresql+psycopg", query={**POSTGRES_DEFAULTS, **url.query})
        if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
            return url
    raise SetupError(
        "VARTALAAP_DATABASE_URL must look like postgresql://user:password@host/name "
        "(an @ in the password is written %40) or sqlite:////path/to/file"
    )


def _name(url: sa.URL) -> str:
    return f"{url.database} on {url.host}" if url.host else str(url.database)


@contextmanager
def _alone_in_sqlite(engine: sa.Engine) -> Iterator[sa.Connection]:
    path = Path(str(engine.url.database))
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # SQLite's own locks won't do: of two processes that switch to WAL together, one fails without waiting.
    with path.with_name(path.name + ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        path.touch(mode=0o600)  # SQLite gives its other files the same mode
        with engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver begins none for CREATE TABLE
            yield connection


@contextmanager
def _alone_in_postgres(engine: sa.Engine) -> Iterator[sa.Connection]:
    with engine.begin() as connection:
        if (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
            raise SetupError(f"the database {_name(engine.url)} is in {encoding}; create it in UTF8")
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        yield connection


def _migrate(connection: sa.Connection) -> None:
    config = alembic.config.Config(attributes={"connection": connection})
    config.set_main_option("script_location", "vartalaap.accounts:migrations")
    try:
        alembic.command.upgrade(config, "head")
    except alembic.util.CommandError as error:
        raise SetupError(
            f"the database {_name(connection.engine.url)} belongs to a newer Vartalaap or to another "
            f"program ({error}): upgrade Vartalaap, or give it a database of its own"
        ) from None
