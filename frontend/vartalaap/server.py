"""The supervisor: it brings the whole service up, keeps it running, and takes it down. It serves nothing."""

import gc
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from socket import socket

from vartalaap.accounts.database import database
from vartalaap.admission import Admission
from vartalaap.audio.encoders import check_codecs
from vartalaap.console import console
from vartalaap.crew import Crew
from vartalaap.engine.endpoint import Endpoint, endpoint_at
from vartalaap.engine.keeper import Keeper
from vartalaap.engine.launch import launch
from vartalaap.engine.triton import Triton
from vartalaap.errors import ApiError, SetupError
from vartalaap.logs import never_waiting
from vartalaap.oversight import Oversight
from vartalaap.ports import allow_many_connections, listen
from vartalaap.processes import TICK_SECONDS, Stop, in_a_fork
from vartalaap.settings import Settings
from vartalaap.voices.voice import load_voices
from vartalaap.welcome import welcome

# With Python's 700, objects that live for one request are old enough for the slow, full collections.
ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000
# After the drain, for a worker's last writes to its sockets and to the database.
CLOSING_SECONDS = 10


def run(settings: Settings) -> None:
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    # What fails quickly is tried before what takes long.
    remote = endpoint_at(settings.engine_url) if settings.engine_url else None
    check_codecs()
    listen(settings.host, settings.port).close()
    allow_many_connections()
    oversight = Oversight(settings)
    with database(settings) as accounts, ExitStack() as parts:
        voices = load_voices(settings)
        engine = remote or parts.enter_context(launch(settings))
        # Only now, so that it loads while Triton does.
        from vartalaap.worker import Frontend

        admission = Admission(settings.max_streams, settings.worker_count)
        frontend = Frontend(settings, voices, accounts, engine.address, admission, oversight)
        frontend.prepare_to_fork()
        keeper = _once_ready(engine, parts)
        streams = in_a_fork(partial(_explained, frontend.rehearse, engine))

        listeners, stop = _listeners(settings), Stop(settings.drain_seconds)
        crew = parts.enter_context(closing(Crew(listeners, partial(frontend.work, stop))))
        crew.wait_until_ready()
        address = listeners[0].getsockname()
        print(welcome(address, accounts, streams, engine.describe(), settings.first_key), flush=True)
        accounts.dispose()
        _supervise(crew, keeper, stop)


def _once_ready(engine: Endpoint, parts: ExitStack) -> Keeper | None:
    """Only an engine of our own has a keeper."""
    if isinstance(engine, Triton):
        keeper = parts.enter_context(closing(Keeper(engine)))
        keeper.wait_until_ready()
        return keeper
    console.print(f"Waiting for the engine at {engine.address}…", markup=False)
    in_a_fork(engine.wait_until_ready)
    return None


def _explained(rehearse: Callable[[], int], engine: Endpoint) -> int:
    try:
        return rehearse()
    except ApiError as error:
        raise SetupError(f"The engine cannot speak ({error}). {engine.explain_failure()}") from None


def _listeners(settings: Settings) -> list[socket]:
    # Alone first, or we might share the port with a server that has started since we last looked.
    listen(settings.host, settings.port).close()
    count = settings.worker_count
    return [listen(settings.host, settings.port, shared=count > 1) for _ in range(count)]


# A log that is full or blocked must not stop the supervisor.
@never_waiting()
def _supervise(crew: Crew, keeper: Keeper | None, stop: Stop) -> None:
    while not (stop.has_begun and crew.has_left) and stop.seconds_left > -CLOSING_SECONDS:
        time.sleep(TICK_SECONDS)
        crew.tend(stop.has_begun)
        if keeper:
            keeper.tend()
