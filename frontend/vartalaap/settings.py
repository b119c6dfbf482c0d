"""What an operator can set, each through a `VARTALAAP_…` environment variable."""

import os
from pathlib import Path
from typing import Annotated

import msgspec
import platformdirs

from vartalaap.errors import SetupError
from vartalaap_engine.contract import VocoderName

PREFIX = "VARTALAAP_"

Port = Annotated[int, msgspec.Meta(ge=1, le=65535)]
Count = Annotated[int, msgspec.Meta(ge=1)]


class Settings(msgspec.Struct, frozen=True):
    home: Path = platformdirs.user_data_path("vartalaap")
    cache: Path = platformdirs.user_cache_path("vartalaap")
    host: str = "127.0.0.1"
    port: Port = 8000
    metrics_port: Port | None = None
    vocoder: VocoderName = "full"
    threads: Count | None = None
    max_streams: Count | None = None
    model_dir: Path | None = None
    voices_dir: Path | None = None
    database_url: str | None = None
    billing_url: str = "https://tts.vartalaap.si/billing"

    @classmethod
    def from_environment(cls) -> "Settings":
        given = {name: value for name in cls.__struct_fields__ if (value := os.getenv(PREFIX + name.upper()))}
        try:
            return msgspec.convert(given, cls, strict=False, dec_hook=_absolute_path)
        except msgspec.ValidationError as error:
            problem, _, field = str(error).partition(" - at `$.")
            raise SetupError(f"{PREFIX}{field.rstrip('`').upper()} is wrong: {problem}") from None


def _absolute_path(_: type, value: str) -> Path:
    return Path(value).expanduser().absolute()
