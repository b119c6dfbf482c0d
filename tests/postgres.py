"""A throw-away PostgreSQL, started from the installed binaries."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest


def _binaries():
    # Debian keeps them off the PATH, in a folder per version.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    if not initdb:
        pytest.skip("PostgreSQL is not installed (Debian: apt install postgresql)")
    return Path(initdb).resolve().parent


@pytest.fixture(scope="session")
def postgres_url():
    binaries = _binaries()
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    password = secrets.token_hex(8)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="vartalaap-postgres-") as folder:

        def run(program, *arguments):
            command = [binaries / program, "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(password)
        run(
            "initdb",
            "-U",
            "test",
            "--pwfile=password",
            "--auth=md5",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        )
        # A zone other than UTC shows up any time that is stored or read without one.
        options = f"-h 127.0.0.1 -p {port} -k '' -c timezone=Asia/Kolkata"
        run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")
        try:
            yield f"postgresql://test:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


def new_database(postgres_url):
    """A URL that sees no tables yet. It names a schema, since a whole database is hundreds of files."""
    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
    return f"{postgres_url}?options=-csearch_path%3D{name}"
