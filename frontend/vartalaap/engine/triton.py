"""Starts and stops Triton."""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from vartalaap.engine.endpoint import Endpoint
from vartalaap.engine.installation import find_triton
from vartalaap.engine.leavings import Log, free_shared_memory, private_folder, shared_memory_prefix
from vartalaap.ports import free_port, host_and_port
from vartalaap.processes import start_group
from vartalaap.settings import Settings
from vartalaap_engine.backends import Backend
from vartalaap_engine.contract import TTS
from vartalaap_engine.repository import write_repository


@dataclass
class Triton(Endpoint):
    command: list[str]
    environment: dict[str, str] = field(repr=False)
    folder: Path
    metrics_url: str
    log: Log
    process: subprocess.Popen[bytes] = field(init=False)

    def start(self) -> None:
        # Left to itself, a model's process can deadlock as it follows Triton out.
        self.process = start_group(self.command, self.environment, self.log.file)

    def kill(self) -> None:
        """It has nothing to save, and its own shutdown would wait for every frontend to hang up."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        # In a container we may be the first process, and so inherit the models'.
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-self.process.pid, 0)
        free_shared_memory(self.folder)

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
    with private_folder() as folder, closing(Log(settings.cache, settings.port)) as log:
        # Models of their own, and not one model's instances, so that a stop reaches the one it is meant for.
        names = [TTS.name, *(f"{TTS.name}_{number + 1}" for number in range(1, settings.tts_count))]
        write_repository(
            folder / "models", backend, tts_names=names, pace=settings.device, slots=settings.max_streams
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
            f"--backend-config=python,shm-region-prefix-name={shared_memory_prefix(folder)}",
            *backend.triton_options,
        ]
        metrics_url = f"http://127.0.0.1:{metrics_port}/metrics"
        triton = Triton(address, command, installation.environment(), folder, metrics_url, log)
        triton.start()
        try:
            yield triton
        finally:
            triton.kill()


def explain_failure(log: Log) -> str:
    lines = log.tail().splitlines()
    for line in lines:
        if "error while loading shared libraries" in line:
            library = line.split("shared libraries: ")[1].split(":")[0]
            return (
                f"It needs {library}: install the system package that has it (`apt-file search {library}`)."
            )
    return f"Its log, {log.path}, ends:\n" + "\n".join(lines[-12:])
