"""Starts and stops the Triton server that `nvidia-pytriton` installs."""

import ctypes
import importlib.util
import os
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tritonclient.grpc import InferenceServerClient
from tritonclient.utils import InferenceServerException

from vartalaap.errors import SetupError
from vartalaap.settings import Settings
from vartalaap_engine.repository import write_repository

START_SECONDS = 180
STOP_SECONDS = 8
PR_SET_PDEATHSIG = 1
PYTHON = sysconfig.get_python_version()


@dataclass(frozen=True)
class Triton:
    process: subprocess.Popen[bytes]
    socket_file: Path
    metrics_url: str
    log: Path

    @property
    def address(self) -> str:
        return f"unix:{self.socket_file}"

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            if self.socket_file.exists():
                with suppress(InferenceServerException), InferenceServerClient(self.address) as client:
                    if client.is_server_ready():
                        return
            time.sleep(0.05)
        raise SetupError(f"Triton did not start. {explain_failure(self.log)}")


@contextmanager
def running_triton(settings: Settings, graphs: Path) -> Iterator[Triton]:
    """gRPC is on a Unix socket in a private folder: Triton asks for no key, and no port can clash."""
    installed, environment = _installation()
    metrics_port = settings.metrics_port or _free_port(avoid=settings.port)
    log = settings.cache / f"triton-{settings.port}.log"
    with tempfile.TemporaryDirectory(prefix="vartalaap-") as name, log.open("wb") as output:
        folder = Path(name)
        write_repository(folder / "models", graphs, settings.threads or len(os.sched_getaffinity(0)))
        _link_backend(installed, folder / "backends" / "python")
        command = [
            installed / "bin" / "tritonserver",
            f"--model-repository={folder / 'models'}",
            f"--backend-directory={folder / 'backends'}",
            f"--grpc-address=unix:{folder / 'grpc'}",
            "--grpc-port=0",
            "--allow-http=false",
            "--metrics-address=127.0.0.1",
            f"--metrics-port={metrics_port}",
            f"--backend-config=python,shm-region-prefix-name={folder.name}_",
            "--exit-timeout-secs=3",
        ]
        # A group of its own keeps Ctrl-C from it until the frontend has finished with it.
        process = subprocess.Popen(
            list(map(str, command)),
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=0,
            preexec_fn=_die_with_parent,
        )
        try:
            # Triton puts the port after any address, even a file's name.
            yield Triton(process, folder / "grpc:0", f"http://127.0.0.1:{metrics_port}/metrics", log)
        finally:
            _stop(process)
            # A model process that was killed leaves its shared memory behind.
            for region in Path("/dev/shm").glob(f"{folder.name}_*"):
                region.unlink()


def check_platform() -> None:
    _installation()


def _installation() -> tuple[Path, dict[str, str]]:
    """Triton's folder, and the environment in which its Python backend uses this interpreter."""
    package = importlib.util.find_spec("pytriton")
    if package is None or package.origin is None:
        raise SetupError(
            "Triton is not installed. It needs Linux on x86-64 or aarch64, with glibc 2.35 or later."
        )
    library = f"libpython{PYTHON}.so.1.0"
    folders = [Path(sysconfig.get_config_var("LIBDIR")), Path(sys.base_prefix, "lib")]
    try:
        ctypes.CDLL(
            next((str(folder / library) for folder in folders if (folder / library).exists()), library)
        )
    except OSError:
        raise SetupError(
            f"Triton needs {library}. Install it (Debian and Ubuntu: apt install libpython{PYTHON}), "
            "or use a Python built with --enable-shared."
        ) from None
    root = Path(package.origin).parent
    search = {
        "PATH": [Path(sys.executable).parent],
        "LD_LIBRARY_PATH": [root.parent / "nvidia_pytriton.libs", *folders],
    }
    paths = {
        name: os.pathsep.join(filter(None, [*map(str, first), os.getenv(name)]))
        for name, first in search.items()
    }
    # numpy's own threads would only take cores from the networks.
    return root / "tritonserver", {**os.environ, **paths, "OPENBLAS_NUM_THREADS": "1"}


def _link_backend(installed: Path, folder: Path) -> None:
    """The package has a stub for each Python, and leaves it to us to put the right one in place."""
    shutil.copytree(installed / "backends" / "python", folder, copy_function=os.symlink)
    stub = "triton_python_backend_stub"
    (folder / stub).unlink(missing_ok=True)
    shutil.copy(installed / "python_backend_stubs" / PYTHON / stub, folder)


def _free_port(avoid: int) -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return _free_port(avoid) if port == avoid else port


def _die_with_parent() -> None:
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
