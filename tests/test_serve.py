"""`vartalaap serve` from start to stop, and what it says when it cannot start."""

import json
import os
import re
import signal
import socket
import subprocess
from pathlib import Path

import pytest
import requests

from perf.local_server import Api, LocalServer
from tests.api.reading import decoded, eventually, refusal
from vartalaap.downloads import weights_file
from vartalaap.engine.triton import explain_failure
from vartalaap.errors import SetupError
from vartalaap.settings import Settings

LONG = "This goes on for a long time. " * 50
OWN_VOICE = """
[zoya]
language = "hi-IN"
gender = "female"
description = "Our own"
timbre = { hf_beta = 1, af_sky = 2 }
prosody = { hf_beta = 1 }
"""


def descendants(pid):
    children = [
        int(child)
        for file in Path(f"/proc/{pid}/task").glob("*/children")
        for child in file.read_text().split()
    ]
    return children + [further for child in children for further in descendants(child)]


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def test_a_first_run_then_ctrl_c_then_a_second_run_and_a_dead_model(tmp_path, postgres_url):
    server = LocalServer(tmp_path, {"database_url": postgres_url})
    (tmp_path / "voices.toml").write_text(OWN_VOICE)
    with server.running() as process:
        printed = server.log.read_text()
        curl = re.search(r"^curl .*}'", printed, re.MULTILINE)[0]
        assert len(decoded(subprocess.check_output(curl, shell=True))) > 24_000
        api = Api(server.url, re.search(r"vt_live_\w+", printed)[0])
        assert api.post(text="जी।", voice="zoya", stream=False).status_code == 200
        started = descendants(process.pid)
        assert len(started) == 5, "Triton and a process for each model"
        with api.socket() as connection:
            connection.send(json.dumps({"text": LONG}))
            connection.recv(timeout=30)
            process.send_signal(signal.SIGINT)
            process.wait(30)
    assert process.returncode == 0 and not any(map(alive, started))

    with server.running() as process:
        assert "vt_live_" not in server.log.read_text() and "keys create" in server.log.read_text()
        assert len(api.get("/v1/usage").json()["entries"]) == 2
        started = descendants(process.pid)
        playing = api.post(text=LONG, voice="kiara")
        os.kill(
            next(pid for pid in started if b"/vocoder/" in Path(f"/proc/{pid}/cmdline").read_bytes()),
            signal.SIGKILL,
        )
        with pytest.raises(requests.exceptions.ChunkedEncodingError):
            list(playing.iter_content(None))
        eventually(lambda: api.get("/health").status_code == 503)
        assert refusal(api.get("/health")) == (503, "worker gone")
        assert len(api.get("/v1/usage").json()["entries"]) == 2
    assert not any(map(alive, started))


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = LocalServer(tmp_path, {"port": port}).command("serve")
    assert result.returncode == 1
    assert (
        result.stderr
        == f"Error: Port {port} is in use. Stop what is using it, or set VARTALAAP_PORT to another.\n"
    )


def test_a_setting_that_is_wrong(tmp_path):
    result = LocalServer(tmp_path, {"port": "eighty"}).command("keys", "list")
    assert result.returncode == 1 and result.stderr.startswith("Error: VARTALAAP_PORT is wrong")


def test_a_damaged_download(tmp_path):
    file = tmp_path / "downloads" / "onnx" / "model.onnx"
    file.parent.mkdir(parents=True)
    file.write_bytes(b"half a model")
    with pytest.raises(SetupError, match=f"{file} is damaged.*Delete it and start again"):
        weights_file(Settings(cache=tmp_path))


def test_a_folder_that_lacks_the_weights(tmp_path):
    with pytest.raises(SetupError, match=r"cannot be read.*unset VARTALAAP_MODEL_DIR"):
        weights_file(Settings(model_dir=tmp_path))


def test_a_system_library_that_triton_lacks(tmp_path):
    (log := tmp_path / "log").write_text(
        "tritonserver: error while loading shared libraries: libssl.so.3: cannot open shared object file\n"
    )
    assert explain_failure(log).startswith("It needs libssl.so.3: install the system package")
