"""What `vartalaap say` provides for itself when it is given none: a key, and a server."""

import fcntl
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from vartalaap.accounts.database import database
from vartalaap.accounts.keys import all_keys, create_key, digest_of, live_keys
from vartalaap.errors import SetupError
from vartalaap.ports import free_port
from vartalaap.settings import Settings
from vartalaap.voices.catalogue import load_recipes


def kept_key(settings: Settings, path: Path) -> str:
    """The command's own key, which is made once. None is made in a database that no server has used."""
    with database(settings) as accounts:
        if not all_keys(accounts):
            return ""
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        with path.open("r+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if not live_keys(accounts, [digest_of(key := file.read().strip())]):
                path.write_text(key := create_key(accounts, name="say"))
    return key


@contextmanager
def own_server(settings: Settings, fields: dict[str, Any], key: str) -> Iterator[tuple[str, str]]:
    """A server on a free port. It has accounts of its own, unless we hold a key to the real ones."""
    # These take a second to load, which making a key does not need.
    from vartalaap.processes import die_with_parent
    from vartalaap.request import parse_speech, read_fields

    # What fails quickly is tried before what takes long.
    if (voice := parse_speech(read_fields(json.dumps(fields))).voice) not in (
        known := load_recipes(settings)
    ):
        raise SetupError(f"unknown voice {voice}; voices: {', '.join(sorted(known))}")
    port = free_port()
    overrides = {"HOST": "127.0.0.1", "PORT": str(port), "WORKERS": "1", "LOG_LEVEL": "warning"}
    overrides |= {"METRICS_PORT": "", "MONITOR_PORT": ""}
    with tempfile.TemporaryDirectory() as folder:
        if not (key and _is_live(settings, key)):
            overrides["DATABASE_URL"] = scratch = f"sqlite:///{folder}/accounts.db"
            with database(msgspec.structs.replace(settings, database_url=scratch)) as accounts:
                key = create_key(accounts)
        with subprocess.Popen(
            [sys.executable, "-P", "-c", "from vartalaap.cli.main import main; main()", "serve"],
            env=os.environ | {f"VARTALAAP_{name}": value for name, value in overrides.items()},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            # It gets one signal to stop, from us: Ctrl-C as well would break off its clearing up.
            process_group=0,
            preexec_fn=lambda: die_with_parent(signal.SIGTERM),
        ) as server:
            try:
                # Its progress and its errors go to standard error. This line says that it is ready.
                if not (server.stdout and server.stdout.readline()):
                    raise SetupError("the server did not start")
                yield f"http://127.0.0.1:{port}", key
            finally:
                server.terminate()
                server.communicate()
    (settings.cache / f"triton-{port}.log").unlink(missing_ok=True)


def _is_live(settings: Settings, key: str) -> bool:
    with database(settings) as accounts:
        return bool(live_keys(accounts, [digest_of(key)]))
