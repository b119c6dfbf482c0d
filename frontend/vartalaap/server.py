"""Brings the whole service up, keeps it running, and takes it down."""

import asyncio
import errno
import gc
import socket
from collections.abc import Mapping

import sqlalchemy
import uvicorn
import uvloop

from vartalaap.accounts.database import database
from vartalaap.api.app import create_server
from vartalaap.audio.encoders import check_codecs
from vartalaap.console import console
from vartalaap.engine.graphs import built_graphs
from vartalaap.engine.triton import Triton, check_platform, explain_failure, running_triton
from vartalaap.errors import ApiError, SetupError
from vartalaap.service import open_service
from vartalaap.settings import Settings
from vartalaap.text.script import warm_up
from vartalaap.voices.voice import Voice, load_voices
from vartalaap.welcome import welcome


def run(settings: Settings) -> None:
    # What fails quickly is tried before what takes long.
    check_platform()
    check_codecs()
    with _bind(settings) as listener, database(settings) as accounts:
        voices = load_voices(settings)
        graphs = built_graphs(settings)
        console.print("Starting Triton…")
        with running_triton(settings, graphs) as triton:
            warm_up()
            triton.wait_until_ready()
            try:
                uvloop.run(_serve(settings, voices, accounts, triton, listener))
            except ApiError as error:
                raise SetupError(
                    f"The engine cannot speak ({error}). {explain_failure(triton.log)}"
                ) from None


async def _serve(
    settings: Settings,
    voices: Mapping[str, Voice],
    accounts: sqlalchemy.Engine,
    triton: Triton,
    listener: socket.socket,
) -> None:
    async with open_service(settings, voices, accounts, triton.address) as service:
        server = create_server(service)
        # The lexicons are millions of objects, and a collection that walked them would stall every stream.
        gc.freeze()
        listener.listen()
        print(
            welcome(listener.getsockname(), accounts, service.admission.streams, triton.metrics_url),
            flush=True,
        )
        watch = asyncio.create_task(_stop_if_triton_dies(triton, server))
        await server.serve([listener])
        if not watch.cancel():
            raise SetupError(f"Triton has stopped. {explain_failure(triton.log)}")


async def _stop_if_triton_dies(triton: Triton, server: uvicorn.Server) -> None:
    """Exiting lets whatever runs us start afresh."""
    while triton.process.poll() is None:  # noqa: ASYNC110 (Popen has no event to await)
        await asyncio.sleep(1)
    server.should_exit = True


def _bind(settings: Settings) -> socket.socket:
    """Takes the port at once, and listens on it only when ready."""
    listener = socket.socket(socket.AF_INET6 if ":" in settings.host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((settings.host, settings.port))
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise SetupError(
                f"Port {settings.port} is in use. Stop what is using it, or set VARTALAAP_PORT to another."
            ) from None
        raise SetupError(
            f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}. "
            "Check VARTALAAP_HOST and VARTALAAP_PORT."
        ) from None
    return listener
