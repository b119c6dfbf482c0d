"""The programs of environment.yaml, and running one for the length of a test."""

import os
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 300


def tool(name):
    if not (path := ROOT / ".venv-cluster" / "bin" / name).exists():
        give_up = pytest.fail if os.getenv("CI") else pytest.skip
        give_up(f"{name} is missing: install micromamba, and run `make test` again")
    return path


class Program:
    def __init__(self, process, log):
        self.process, self.log = process, log

    def wait_for(self, condition):
        """Gives the condition's first true value. Until its port is open, it may fail to connect."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(requests.ConnectionError):
                if value := condition():
                    return value
            time.sleep(0.1)
        pytest.fail(f"{self.log.name}, with status {self.process.poll()}:\n{self.log.read_text()[-3000:]}")


@contextmanager
def running(command, log, environment=None):
    """By default it inherits no variable, so that none can point it at a real cluster or a proxy."""
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=log.parent, env=environment or {}, stdout=output, stderr=output
        )
    try:
        yield Program(process, log)
    finally:
        process.kill()
        process.wait()


def running_tool(name, folder, flags):
    return running(
        [tool(name), *(f"--{flag}={value}" for flag, value in flags.items())], folder / f"{name}.log"
    )
