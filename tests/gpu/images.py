"""What the Dockerfile and the compose files say, so that tests can run the very same commands."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
DOCKER = ROOT / "docker"


def instructions(target):
    """A stage's instructions on one line each, after those of the stages that it is built on."""
    text = re.sub(r"\s*\\\n\s*", " ", (DOCKER / "Dockerfile").read_text())
    stage = re.search(rf"^FROM (\S+) AS {target}\n(.*?)(?=^FROM |\Z)", text, re.MULTILINE | re.DOTALL)
    inherited = [] if ":" in stage[1] else instructions(stage[1])
    return inherited + re.findall(r"^([A-Z]+) (.*)$", stage[2], re.MULTILINE)


def last(instruction, target):
    return dict(instructions(target))[instruction]


def command(instruction, target, venv, port):
    """CMD or HEALTHCHECK, with the program in `venv`, on loopback and on this port."""
    line = last(instruction, target)
    line = re.sub(r"\b800[01]\b", str(port), line[line.index("[") :]).replace("0.0.0.0", "127.0.0.1")
    program, *arguments = json.loads(line)
    return [Path(venv, "bin", program), *arguments]


def is_healthy(target, venv, port):
    return subprocess.run(command("HEALTHCHECK", target, venv, port), capture_output=True).returncode == 0


@contextmanager
def started(target, venv, port, environment, log):
    """Runs an image's command, and waits for its health check as Docker would."""
    assert not is_healthy(target, venv, port)
    with log.open("wb") as output:
        process = subprocess.Popen(
            command("CMD", target, venv, port), env=environment, stdout=output, stderr=output
        )
    try:
        while "is ready" not in log.read_text():
            assert process.poll() is None, log.read_text()
            time.sleep(0.2)
        assert is_healthy(target, venv, port)
        yield
    finally:
        process.terminate()
        process.wait(60)


def copy_build_context(folder):
    for kept in re.findall(r"^!(.*)$", (DOCKER / "Dockerfile.dockerignore").read_text(), re.MULTILINE):
        (folder / kept).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / kept).is_dir() else shutil.copy)(ROOT / kept, folder / kept)


def compose(*files, **variables):
    """Runs `docker-compose config`, without the variables that the tester's own shell or .env may hold."""
    options = [word for file in files for word in ("--file", DOCKER / file)]
    environment = {"PATH": os.environ["PATH"]} | variables
    with tempfile.NamedTemporaryFile() as empty:
        command = ["docker-compose", "--env-file", empty.name, *options, "config"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)


def services(*files, **variables):
    result = compose(*files, **variables)
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)["services"]
