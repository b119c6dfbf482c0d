"""`vartalaap serve` and `vartalaap engine`. They import late, so that other commands start fast."""

import signal
import sys
from typing import Any, get_args

import click
import msgspec

from vartalaap.settings import Settings
from vartalaap_engine.pace import Device

PORT = click.IntRange(1, 65535)

# Released commands that name a vocoder must still start.
vocoder_option = click.option("--vocoder", deprecated="There is only one.", hidden=True, expose_value=False)
device_option = click.option(
    "--device", type=click.Choice(get_args(Device)), help="[default: VARTALAAP_DEVICE, or cpu]"
)


@click.command()
@click.option("--host", help="The address to listen on.  [default: VARTALAAP_HOST, or 127.0.0.1]")
@click.option("--port", type=PORT, help="[default: VARTALAAP_PORT, or 8000]")
@click.option(
    "--first-key/--no-first-key", default=None, help="Make and print a key if there is none.  [default: do]"
)
@vocoder_option
@device_option
@click.pass_obj
def serve(settings: Settings, /, **options: Any) -> None:
    """Start Triton and the API, or with VARTALAAP_ENGINE_URL the API alone. Ctrl-C stops both."""
    if settings.engine_url and options["device"]:
        raise click.UsageError("With VARTALAAP_ENGINE_URL, give --device to `vartalaap engine`.")
    _exit_on_signals()
    from vartalaap.server import run

    run(_with(settings, options))


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Whoever can reach it needs no key.")
@click.option("--port", type=PORT, default=8001, show_default=True, help="The port for gRPC.")
@vocoder_option
@device_option
@click.pass_obj
def engine(settings: Settings, /, **options: Any) -> None:
    """Start Triton alone, for frontends that run elsewhere."""
    _exit_on_signals()
    from vartalaap.engine.launch import run_alone

    run_alone(_with(settings, options))


def _with(settings: Settings, options: dict[str, Any]) -> Settings:
    return msgspec.structs.replace(
        settings, **{name: value for name, value in options.items() if value is not None}
    )


def _exit_on_signals() -> None:
    """Exiting unwinds every `with`. asyncio's own handling of Ctrl-C would cancel the last database write."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
