"""Starts and stops Triton."""

import ctypes
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from vartalaap.engine.endpoint import Endpoint
from vartalaap.engine.installation import find_triton
from vartalaap.ports import free_port, host_and_port
from vartalaap.settings import Settings
from vartalaap_engine.backends import Backend
from vartalaap_engine.contract import TTS
from vartalaap_engine.repository import write_repository

STOP_SECONDS = 8
PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Triton(Endpoint):
    process: subprocess.Popen[bytes]
    metrics_url: str
    log: Path

    def has_stopped(self) -> bool:
        return self.process.poll() is not None

    def explain_failure(self) -> str:
        return explain_failure(self.log)

    def describe(self) -> str:
        return f"Triton's metrics: {self.metrics_url}"


@contextmanager
def running_triton(settings: Settings, backend: Backend, on_tcp: bool = False) -> Iterator[Triton]:
    """Triton asks for no key, so gRPC is on a Unix socket in a private folder.

    `on_tcp` puts it on the settings' host and port instead.
    """
    installation = find_triton(settings)
    metrics_port = settings.metrics_port or next(port for port in iter(free_port, 0) if port != settings.port)
    log = settings.cache / f"triton-{settings.port}.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="vartalaap-") as name, log.open("wb") as output:
        folder = Path(name)
        # Models of their own, and not one model's instances, so that a stop reaches the one it is meant for.
        names = [TTS.name, *(f"{TTS.name}_{number + 1}" for number in range(1, settings.tts_count))]
        write_repository(
            folder / "models", backend, tts_names=names, pace=settings.pace, slots=settings.max_streams
        )
        # Triton puts the port after any address, even a file's name.
        address = host_and_port(settings.host, settings.port) if on_tcp else f"unix:{folder / 'grpc'}:0"
        grpc_host, _, grpc_port = address.rpartition(":")
        command = [
            str(installation.program),
            f"--model-repository={folder / 'models'}",
            f"--backend-directory={installation.backends(folder)}",
            f"--grpc-address={grpc_host}",
            f"--grpc-port={grpc_port}",
            "--allow-http=false",
            "--metrics-address=127.0.0.1",
            f"--metrics-port={metrics_port}",
            f"--backend-config=python,shm-region-prefix-name={folder.name}_",
            "--exit-timeout-secs=3",
            *backend.triton_options,
        ]
        # A group of its own keeps Ctrl-C from it until the frontend has finished with it.
        process = subprocess.Popen(
            command,
            env=installation.environment(),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=0,
            preexec_fn=die_with_parent,
        )
        try:
            yield Triton(address, process, f"http://127.0.0.1:{metrics_port}/metrics", log)
        finally:
            _stop(process)
            # A model process that was killed leaves its shared memory behind.
            for region in Path("/dev/shm").glob(f"{folder.name}_*"):
                region.unlink()


def die_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def explain_failure(log: Path) -> str:
    lines = log.read_text(errors="replace").splitlines()
    for line in lines:
        if "error while loading shared libraries" in line:
            library = line.split("shared libraries: ")[1].split(":")[0]
            return (
                f"It needs {library}: install the system package that has it (`apt-file search {library}`)."
            )
    return f"Its log, {log}, ends:\n" + "\n".join(lines[-12:])


def _stop(process: subprocess.Popen[bytes]) -> None:
    try:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_SECONDS)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
