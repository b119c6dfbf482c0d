"""`vartalaap serve`."""

import signal
import sys

import click
import msgspec

from vartalaap.settings import Settings


@click.command()
@click.option("--host", help="The address to listen on.  [default: VARTALAAP_HOST, or 127.0.0.1]")
@click.option("--port", type=click.IntRange(1, 65535), help="[default: VARTALAAP_PORT, or 8000]")
@click.pass_obj
def serve(settings: Settings, host: str | None, port: int | None) -> None:
    """Start Triton and the API. Ctrl-C stops both."""
    # Exiting unwinds every `with`. asyncio's own handling of Ctrl-C would cancel the last database write.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    # Here, so that the other commands need not load the audio and text stacks.
    from vartalaap.server import run

    run(msgspec.structs.replace(settings, host=host or settings.host, port=port or settings.port))
