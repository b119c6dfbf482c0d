"""`vartalaap serve` from start to stop, and what it says when it cannot start."""

import os
import re
import signal
import socket
import subprocess

import psutil
import pytest

from perf.local_server import Api, LocalServer, alive, named
from tests.api.reading import decoded, refusal
from vartalaap.downloads import weights_file
from vartalaap.engine.endpoint import endpoint_at
from vartalaap.engine.leavings import Log
from vartalaap.engine.triton import explain_failure
from vartalaap.errors import SetupError
from vartalaap.ports import free_port
from vartalaap.settings import Settings

OWN_VOICE = """
[zoya]
language = "hi-IN"
gender = "female"
description = "Our own"
timbre = { hf_beta = 1, af_sky = 2 }
prosody = { hf_beta = 1 }
"""


def test_a_first_run_and_ctrl_c(tmp_path):
    server = LocalServer(tmp_path, {"workers": 1})
    (tmp_path / "voices.toml").write_text(OWN_VOICE)
    with server.running() as process:
        printed = server.log.read_text()
        curl = re.search(r"^curl .*}'", printed, re.MULTILINE)[0]
        assert len(decoded(subprocess.check_output(curl, shell=True))) > 24_000
        api = Api(server.url, re.search(r"vt_live_\w+", printed)[0])
        assert api.post(text="जी।", voice="zoya", stream=False).status_code == 200
        started = psutil.Process(process.pid).children(recursive=True)
    assert process.returncode == 0 and not any(map(alive, started))


def test_an_engine_alone_and_a_frontend_that_lacks_its_libraries(tmp_path, monkeypatch):
    (engine_home := tmp_path / "engine").mkdir()
    engine, port = LocalServer(engine_home, {"host": "0.0.0.0"}), free_port()
    with engine.running("--port", str(port), command="engine") as process:
        triton = named(process, "tritonserver")
        assert {each.laddr.ip for each in triton.net_connections()} <= {"127.0.0.1", "::ffff:127.0.0.1"}
        assert [file.name for file in engine_home.iterdir()] == ["serve.log"]

        for absent in ("torch", "onnx", "onnxruntime", "pytriton", "vartalaap_export"):
            (tmp_path / f"{absent}.py").write_text("raise ModuleNotFoundError(__name__)")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        frontend = LocalServer(tmp_path, {"engine_url": f"127.0.0.1:{port}", "workers": 1})
        with frontend.running():
            api = frontend.new_client()
            assert len(decoded(api.post(text="Hello there.", voice="kiara").content)) > 12_000
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0 and not alive(triton)
            assert refusal(api.post(text="Hello?")) == (500, "worker gone")


@pytest.mark.parametrize("url", ["engine:8001", "grpc://engine:8001", "http://engine:8001/"])
def test_an_engines_address(url):
    assert endpoint_at(url).address == "engine:8001"
    assert endpoint_at(f"{url}, [::1]:8002,").address == "engine:8001,[::1]:8002"


@pytest.mark.parametrize("url", ["engine", "engine:port", "https://engine:8001", ":8001"])
def test_an_engines_address_that_is_wrong(url):
    with pytest.raises(SetupError, match="VARTALAAP_ENGINE_URL must be a host and a port"):
        endpoint_at(url)


def test_a_command_and_a_setting_that_name_a_vocoder_are_still_taken(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        server = LocalServer(tmp_path, {"port": taken.getsockname()[1], "vocoder": "full"})
        complaints = server.command("serve", "--vocoder", "fast").stderr
    assert "There is only one" in complaints and "is in use" in complaints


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
    (log := Log(tmp_path, 8000)).file.write(
        b"tritonserver: error while loading shared libraries: libssl.so.3: cannot open shared object file\n"
    )
    assert explain_failure(log).startswith("It needs libssl.so.3: install the system package")
