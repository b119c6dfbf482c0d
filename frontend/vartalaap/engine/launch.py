"""This machine's engine, from nothing: for `vartalaap serve`, or alone."""

import time
from contextlib import AbstractContextManager, closing

from vartalaap.console import console
from vartalaap.engine.backend import prepared_backend
from vartalaap.engine.installation import find_triton
from vartalaap.engine.keeper import Keeper
from vartalaap.engine.triton import Triton, running_triton
from vartalaap.logs import never_waiting
from vartalaap.ports import listen
from vartalaap.processes import TICK_SECONDS, Stop
from vartalaap.settings import Settings


def launch(settings: Settings, on_tcp: bool = False) -> AbstractContextManager[Triton]:
    # Before the models are built, which takes long.
    find_triton(settings)
    backend = prepared_backend(settings)
    console.print("Starting Triton…")
    return running_triton(settings, backend, on_tcp)


def run_alone(settings: Settings) -> None:
    listen(settings.host, settings.port, setting="--port").close()
    with launch(settings, on_tcp=True) as triton, closing(Keeper(triton)) as keeper:
        keeper.wait_until_ready()
        stop = Stop(settings.drain_seconds)
        print(f"The engine is ready: VARTALAAP_ENGINE_URL={triton.address}\n{triton.describe()}", flush=True)
        with never_waiting():
            while stop.seconds_left > 0 and not (stop.has_begun and keeper.drain()):
                time.sleep(TICK_SECONDS)
                keeper.tend()
