"""Brings the whole service up, keeps it running, and takes it down."""

import asyncio
import gc
import multiprocessing
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from socket import socket

import sqlalchemy
import uvloop

from vartalaap.accounts.database import database
from vartalaap.admission import Admission
from vartalaap.api.app import create_server
from vartalaap.audio.encoders import check_codecs
from vartalaap.console import console
from vartalaap.crew import POLL_SECONDS, Crew
from vartalaap.engine.endpoint import Endpoint, endpoint_at
from vartalaap.engine.launch import launch
from vartalaap.engine.probe import warm_engines
from vartalaap.errors import ApiError, SetupError
from vartalaap.oversight import Oversight
from vartalaap.ports import allow_many_connections, listen
from vartalaap.service import Service, open_service
from vartalaap.settings import Settings
from vartalaap.text.script import warm_up
from vartalaap.voices.voice import Voice, load_voices
from vartalaap.welcome import welcome

# With Python's 700, objects that live for one request are old enough for the slow, full collections.
ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


def run(settings: Settings) -> None:
    # What fails quickly is tried before what takes long.
    remote = endpoint_at(settings.engine_url) if settings.engine_url else None
    check_codecs()
    listen(settings.host, settings.port).close()
    allow_many_connections()
    oversight = Oversight(settings)
    with database(settings) as accounts:
        voices = load_voices(settings)
        with nullcontext(remote) if remote else launch(settings) as engine:
            warm_up()
            # The lexicons are millions of objects: a collection that walked them would stall every stream.
            gc.freeze()
            gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
            # No connection may cross a fork.
            accounts.dispose()
            admission = Admission(settings.max_streams, settings.worker_count)
            frontend = _Frontend(settings, voices, accounts, engine, admission, oversight)
            crew = Crew(settings.worker_count - 1, lambda crew: uvloop.run(frontend.follow(crew)))
            with crew.forked():
                if remote:
                    console.print(f"Waiting for the engine at {remote.address}…", markup=False)
                engine.wait_until_ready()
                try:
                    with oversight.seat(0):
                        uvloop.run(frontend.lead(crew))
                except ApiError as error:
                    raise SetupError(
                        f"The engine cannot speak ({error}). {engine.explain_failure()}"
                    ) from None


@dataclass(frozen=True)
class _Frontend:
    settings: Settings
    voices: Mapping[str, Voice]
    accounts: sqlalchemy.Engine
    engine: Endpoint
    admission: Admission
    oversight: Oversight

    async def lead(self, crew: Crew) -> None:
        """If any part dies, all stop: exiting lets whatever runs us start afresh."""

        def is_over() -> bool:
            crew.check()
            if self.engine.has_stopped():
                raise SetupError(f"Triton has stopped. {self.engine.explain_failure()}")
            return False

        async with self._service() as service:
            await warm_engines(service.engine, next(iter(self.voices.values())))
            # Again, or we might share the port with a server that has started since.
            listen(self.settings.host, self.settings.port).close()
            with self._listen() as listener:
                await crew.start()
                about = self.admission.streams, self.engine.describe()
                print(
                    welcome(listener.getsockname(), self.accounts, *about, self.settings.first_key),
                    flush=True,
                )
                await _serve(service, listener, is_over, crew.dismiss)

    async def follow(self, crew: Crew) -> None:
        self.admission.seat(number := int(multiprocessing.current_process().name.rpartition("-")[2]))
        async with self._service() as service:
            with self.oversight.seat(number), self._listen() as listener:
                crew.report_ready()
                await _serve(service, listener, crew.is_dismissed)

    def _service(self) -> AbstractAsyncContextManager[Service]:
        return open_service(
            self.settings, self.voices, self.accounts, self.engine.address, self.admission, self.oversight
        )

    def _listen(self) -> socket:
        return listen(self.settings.host, self.settings.port, shared=self.settings.worker_count > 1)


async def _serve(
    service: Service,
    listener: socket,
    is_over: Callable[[], bool],
    on_stopping: Callable[[], None] = lambda: None,
) -> None:
    """Until a signal comes, or `is_over` says so or raises."""
    server = create_server(service)

    async def watch() -> None:
        try:
            while not (server.should_exit or is_over()):  # noqa: ASYNC110 (other processes have no event)
                await asyncio.sleep(POLL_SECONDS)
        finally:
            server.should_exit = True
            on_stopping()

    watching = asyncio.create_task(watch())
    await server.serve([listener])
    await watching
