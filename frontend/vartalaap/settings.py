"""What an operator can set, each through a `VARTALAAP_…` environment variable."""

import os
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import platformdirs

from vartalaap.errors import SetupError, field_and_problem
from vartalaap_engine.pace import Device

PREFIX = "VARTALAAP_"

Port = Annotated[int, msgspec.Meta(ge=1, le=65535)]
Count = Annotated[int, msgspec.Meta(ge=1)]


class Settings(msgspec.Struct, frozen=True):
    home: Path = platformdirs.user_data_path("vartalaap")
    cache: Path = platformdirs.user_cache_path("vartalaap")
    host: str = "127.0.0.1"
    port: Port = 8000
    # Triton's own metrics. Ours are at `monitor_port`.
    metrics_port: Port | None = None
    monitor_host: str = "127.0.0.1"
    monitor_port: Port | None = None
    log_level: Literal["info", "warning", "error"] = "info"
    device: Device = "cpu"
    # None: ONNX Runtime on the CPU, torch on a GPU.
    backend: Literal["onnx", "torch", "tensorrt"] | None = None
    triton_dir: Path | None = None
    engine_url: str | None = None
    workers: Count | None = None
    tts_instances: Count | None = None
    threads: Count | None = None
    max_streams: Count | None = None
    key_sockets: Count | None = None
    key_streams: Count | None = None
    key_megabytes: Count = 256
    drain_seconds: Annotated[float, msgspec.Meta(ge=0)] = 20
    model_dir: Path | None = None
    voices_dir: Path | None = None
    first_key: bool = True
    database_url: str | None = None
    billing_url: str = "https://tts.vartalaap.si/billing"

    @classmethod
    def from_environment(cls) -> "Settings":
        given = {name: value for name in cls.__struct_fields__ if (value := os.getenv(PREFIX + name.upper()))}
        try:
            return msgspec.convert(given, cls, strict=False, dec_hook=_absolute_path)
        except msgspec.ValidationError as error:
            field, problem = field_and_problem(error)
            raise SetupError(f"{PREFIX}{field.upper()} is wrong: {problem}") from None

    @property
    def worker_count(self) -> int:
        """Where the networks run on our own cores, they need nearly all of them."""
        networks_elsewhere = self.engine_url or self.device == "cuda"
        return self.workers or _one_for_every(cores=2 if networks_elsewhere else 8, most=8)

    @property
    def tts_count(self) -> int:
        return self.tts_instances or (_one_for_every(cores=4, most=4) if self.device == "cuda" else 1)


def _one_for_every(cores: int, most: int) -> int:
    return min(max(len(os.sched_getaffinity(0)) // cores, 1), most)


def _absolute_path(_: type, value: str) -> Path:
    return Path(value).expanduser().absolute()
