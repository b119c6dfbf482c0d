"""This machine's engine, from nothing: for `vartalaap serve`, or alone."""

from contextlib import AbstractContextManager

from vartalaap.console import console
from vartalaap.engine.backend import prepared_backend
from vartalaap.engine.installation import find_triton
from vartalaap.engine.triton import Triton, running_triton
from vartalaap.errors import SetupError
from vartalaap.ports import listen
from vartalaap.settings import Settings


def launch(settings: Settings, on_tcp: bool = False) -> AbstractContextManager[Triton]:
    # Before the models are built, which takes long.
    find_triton(settings)
    backend = prepared_backend(settings)
    console.print("Starting Triton…")
    return running_triton(settings, backend, on_tcp)


def run_alone(settings: Settings) -> None:
    listen(settings.host, settings.port, setting="--port").close()
    with launch(settings, on_tcp=True) as triton:
        triton.wait_until_ready()
        print(f"The engine is ready: VARTALAAP_ENGINE_URL={triton.address}\n{triton.describe()}", flush=True)
        triton.process.wait()
        raise SetupError(f"Triton has stopped. {triton.explain_failure()}")
