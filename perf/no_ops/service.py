"""The whole service on real Triton, with no-ops for its three networks."""

import math
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from perf.local_server import LocalServer
from vartalaap.engine.endpoint import Endpoint
from vartalaap.engine.triton import Triton, running_triton
from vartalaap.files import replacing
from vartalaap.ports import free_port
from vartalaap.settings import Settings
from vartalaap_engine.backends import Backend, python_model
from vartalaap_engine.contract import Model

BRAKE_FILE = "brake"


@dataclass(frozen=True)
class NoOps(Backend):
    brake: Path

    def install(self, network: Model, version: Path) -> dict[str, Any]:
        return python_model(version, "perf.no_ops.triton_model", brake=self.brake)


@contextmanager
def no_op_engine(folder: Path, on_tcp: bool = False, **settings: Any) -> Iterator[Triton]:
    """`device` only chooses the pace."""
    chosen = msgspec.structs.replace(Settings(cache=folder, port=free_port(), tts_instances=1), **settings)
    with running_triton(chosen, NoOps(folder / BRAKE_FILE), on_tcp) as triton:
        triton.wait_until_ready()
        yield triton


@contextmanager
def slowed(triton: Triton, seconds: float = math.inf) -> Iterator[None]:
    """Each call of its vocoder takes this long, or until the block ends."""
    with replacing(brake := triton.log.path.with_name(BRAKE_FILE)) as partial:
        partial.write_text(str(seconds))
    try:
        yield
    finally:
        brake.unlink()


@contextmanager
def frontend_of(
    engine: Endpoint, home: Path, **settings: Any
) -> Iterator[tuple[LocalServer, subprocess.Popen[bytes]]]:
    server = LocalServer(home, {"engine_url": engine.address, "workers": 1} | settings)
    with server.running() as process:
        yield server, process


@contextmanager
def no_op_service(
    workers: int = 1, **engine: Any
) -> Iterator[tuple[Triton, LocalServer, subprocess.Popen[bytes]]]:
    with (
        tempfile.TemporaryDirectory() as home,
        no_op_engine(Path(home), **engine) as triton,
        frontend_of(triton, Path(home), workers=workers) as (server, process),
    ):
        yield triton, server, process
