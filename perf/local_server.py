"""A real `vartalaap serve` on a free port, with a data folder of its own, for benchmarks and tests."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
import requests
import urllib3
from websockets.sync.client import ClientConnection, connect

from vartalaap.ports import free_port

COMMAND = Path(sys.executable).with_name("vartalaap")
# A first start downloads the weights and builds the models.
START_SECONDS = 900


@dataclass
class Api:
    """A client of the public API."""

    url: str
    key: str

    @property
    def socket_url(self) -> str:
        return self.url.replace("http", "ws", 1) + "/v1/tts/stream"

    def get(self, path: str, **query: Any) -> requests.Response:
        return requests.get(self.url + path, params=query, headers={"x-api-key": self.key}, timeout=30)

    def post(self, path: str = "/v1/tts", /, **fields: Any) -> requests.Response:
        """Returns once the headers have come."""
        return requests.post(
            self.url + path, json=fields, headers={"x-api-key": self.key}, stream=True, timeout=130
        )

    def socket(self) -> ClientConnection:
        return connect(self.socket_url, additional_headers={"x-api-key": self.key}, max_queue=None)

    def exchange(self, **fields: Any) -> list[Any]:
        """All the events and frames of one utterance on a new socket."""
        with self.socket() as connection:
            connection.send(json.dumps(fields))
            return list(answers(connection))


def answers(connection: ClientConnection) -> Iterator[Any]:
    """Events as dicts and audio as bytes, up to the next `end` or `error`."""
    while True:
        message = connection.recv(timeout=130)
        yield (item := json.loads(message) if isinstance(message, str) else message)
        if isinstance(item, dict) and item["type"] in ("end", "error"):
            return


def alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def named(parent: subprocess.Popen[bytes], word: str) -> psutil.Process:
    """The process below `parent` whose command has the word: `tritonserver`, or a model's `/vocoder/`."""
    below = psutil.Process(parent.pid).children(recursive=True)
    return next(each for each in below if alive(each) and word in " ".join(each.cmdline()[:2]))


def triton_metric(url: str, model: str, name: str) -> int:
    # Triton opens this port a moment after it is ready.
    metrics = urllib3.request(
        "GET", url, retries=urllib3.Retry(6, backoff_factor=0.1), timeout=30
    ).data.decode()
    return int(re.findall(rf'^nv_inference_{name}{{model="{model}".* (\d+)$', metrics, re.MULTILINE)[0])


@dataclass
class LocalServer:
    home: Path
    settings: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.settings = {"home": self.home, "port": free_port(), "metrics_port": free_port()} | self.settings
        self.url = f"http://127.0.0.1:{self.settings['port']}"
        self.log = self.home / "serve.log"

    def environment(self) -> dict[str, str]:
        # An operator's own database must never be written to.
        inherited = {name: value for name, value in os.environ.items() if name != "VARTALAAP_DATABASE_URL"}
        return inherited | {f"VARTALAAP_{name.upper()}": str(value) for name, value in self.settings.items()}

    def command(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([COMMAND, *arguments], env=self.environment(), capture_output=True, text=True)

    def new_client(self, *options: str) -> Api:
        created = self.command("keys", "create", *options)
        created.check_returncode()
        return Api(self.url, created.stdout.strip())

    def vocoder_metric(self, name: str) -> int:
        return triton_metric(f"http://127.0.0.1:{self.settings['metrics_port']}/metrics", "vocoder", name)

    def merged_vocoder_calls(self) -> int:
        """Calls that Triton ran in another's batch."""
        return self.vocoder_metric("request_success") - self.vocoder_metric("exec_count")

    @contextmanager
    def running(self, *options: str, command: str = "serve") -> Iterator[subprocess.Popen[bytes]]:
        with self.log.open("wb") as log:
            process = subprocess.Popen(
                [COMMAND, command, *options], env=self.environment(), stdout=log, stderr=log
            )
        try:
            deadline = time.monotonic() + START_SECONDS
            while " is ready" not in self.log.read_text():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"the server did not start:\n{self.log.read_text()}")
                time.sleep(0.1)
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(60)


@contextmanager
def fresh_server(**settings: Any) -> Iterator[LocalServer]:
    with tempfile.TemporaryDirectory() as home, (server := LocalServer(Path(home), settings)).running():
        yield server
