"""There is no Docker engine here. Real tools read the files, and the images' commands run on this machine."""

import io
import os
import re
import subprocess
import wave
from urllib.parse import urlsplit

import numpy as np
import pytest
import requests

from perf.local_server import Api
from tests.gpu.images import DOCKER, compose, copy_build_context, instructions, last, services, started
from tests.postgres import new_database
from vartalaap.ports import free_port
from vartalaap.settings import Settings

STACKS = {"cpu": ["compose.yaml"], "gpu": ["compose.yaml", "compose.gpu.yaml"]}
each_stack = pytest.mark.parametrize("files", STACKS.values(), ids=list(STACKS))


@pytest.mark.parametrize(
    "linter",
    [
        ["npx", "--yes", "dockerfile-utils@0.16.3", "lint", "Dockerfile"],
        ["shellcheck", "install"],
    ],
    ids=["Dockerfile", "install"],
)
def test_a_linter_has_nothing_to_say(linter):
    result = subprocess.run(linter, cwd=DOCKER, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr


@pytest.mark.parametrize("target", ["cpu", "frontend", "engine"])
def test_an_image_installs_its_own_part_and_does_not_run_as_root(target):
    assert f"/source/docker/install {target} " in last("RUN", target)
    assert int(last("USER", target)) != 0
    variables = re.findall(r"VARTALAAP_(\w+)=", " ".join(text for _, text in instructions(target)))
    assert {name.lower() for name in variables} <= set(Settings.__struct_fields__)


@each_stack
@pytest.mark.parametrize("password", [{}, {"POSTGRES_PASSWORD": ""}], ids=["unset", "empty"])
def test_there_is_no_default_password(files, password):
    result = compose(*files, **password)
    assert result.returncode != 0
    assert "Choose a password" in result.stderr


@each_stack
def test_only_the_api_is_published_and_only_on_loopback(files):
    stack = services(*files, POSTGRES_PASSWORD="x")
    (port,) = stack["api"]["ports"]
    assert "127.0.0.1" in str(port)
    assert [name for name, service in stack.items() if "ports" in service] == ["api"]
    assert stack["database"]["user"] == "postgres"
    waits = {name: wait["condition"] for name, wait in stack["api"]["depends_on"].items()}
    assert waits == dict.fromkeys(stack.keys() - {"api"}, "service_healthy")


def test_the_frontend_finds_the_engine_where_it_listens():
    stack = services(*STACKS["gpu"], POSTGRES_PASSWORD="x")
    host, port = stack["api"]["environment"]["VARTALAAP_ENGINE_URL"].split(":")
    assert f'"--host", "0.0.0.0", "--port", "{port}"' in last("CMD", stack[host]["build"]["target"])


def test_the_frontend_installs_and_serves_without_torch(engine, postgres_url, settings, tmp_path):
    # Kept between runs, so that only the project itself is installed again.
    venv = settings.cache / "tests" / "frontend-venv"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    copy_build_context(tmp_path / "source")
    subprocess.run([tmp_path / "source/docker/install", "frontend", venv], env=environment, check=True)
    for package in ("torch", "onnx", "onnxruntime", "pytriton"):
        assert not list(venv.glob(f"lib/*/site-packages/{package}"))

    # As in the compose file, the password is not in the URL.
    password, port = urlsplit(postgres_url).password, free_port()
    environment |= {
        "VARTALAAP_DATABASE_URL": new_database(postgres_url).replace(f":{password}@", "@"),
        "PGPASSWORD": password,
        "VARTALAAP_ENGINE_URL": engine,
        "VARTALAAP_HOME": str(tmp_path),
    }
    with started("frontend", venv, port, environment, tmp_path / "log"):
        create = [venv / "bin/vartalaap", "keys", "create"]
        key = subprocess.check_output(create, env=environment, text=True).strip()
        api = Api(f"http://127.0.0.1:{port}", key)
        spoken = api.post(text="aapka OTP 42 hai", stream=False).content
        assert requests.get(f"{api.url}/playground/main.js", timeout=30).ok
    with wave.open(io.BytesIO(spoken)) as sound:
        assert np.frombuffer(sound.readframes(sound.getnframes()), "<i2").std() > 1000
    assert "vt_live_" not in (tmp_path / "log").read_text()
