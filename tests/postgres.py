"""A throw-away PostgreSQL, started from the installed binaries."""

import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import psutil
import psycopg
import pytest

from vartalaap.ports import free_port


def _binaries():
    # Debian keeps them off the PATH, in a folder per version.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    if not initdb:
        pytest.skip("PostgreSQL is not installed (Debian: apt install postgresql)")
    return Path(initdb).resolve().parent


class Postgres:
    def __init__(self, folder):
        self._binaries, self._folder, self._port = _binaries(), folder, free_port()
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        (folder / "password").write_text(password := secrets.token_hex(8))
        self._run("initdb", "-Utest", "--pwfile=password", "--auth=md5", "-EUTF8", "--no-locale", "--no-sync")
        self.url = f"postgresql://test:{password}@127.0.0.1:{self._port}/postgres"

    def start(self):
        # A zone other than UTC shows up any time that is stored or read without one.
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c timezone=Asia/Kolkata"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def stop(self):
        """As in a crash: nothing is finished or saved."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def master(self):
        return psutil.Process(int((self._folder / "data" / "postmaster.pid").read_text().split()[0]))

    def _run(self, program, *arguments):
        command = [self._binaries / program, "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL)


@pytest.fixture(scope="session")
def postgres():
    with tempfile.TemporaryDirectory(prefix="vartalaap-postgres-") as folder:
        (postgres := Postgres(Path(folder))).start()
        try:
            yield postgres
        finally:
            postgres.stop()


@pytest.fixture(scope="session")
def postgres_url(postgres):
    return postgres.url


def new_database(postgres_url):
    """A URL that sees no tables yet. It names a schema, since a whole database is hundreds of files."""
    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
    return f"{postgres_url}?options=-csearch_path%3D{name}"
