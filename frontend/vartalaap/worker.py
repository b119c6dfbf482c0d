"""A frontend worker, from its fork to the end of its drain."""

import asyncio
import gc
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

import sqlalchemy
import uvicorn
import uvloop
from uvicorn.server import ServerState

from vartalaap.admission import Admission
from vartalaap.api.app import create_server
from vartalaap.crew import Post
from vartalaap.engine.probe import warm_engines
from vartalaap.oversight import Oversight
from vartalaap.processes import TICK_SECONDS, Stop
from vartalaap.service import Service, open_service
from vartalaap.settings import Settings
from vartalaap.text.script import warm_up
from vartalaap.voices.voice import Voice


@dataclass(frozen=True)
class Frontend:
    """What every worker inherits from the supervisor."""

    settings: Settings
    voices: Mapping[str, Voice]
    accounts: sqlalchemy.Engine
    engine_address: str
    admission: Admission
    oversight: Oversight

    def prepare_to_fork(self) -> None:
        warm_up()
        # The lexicons are millions of objects: a collection that walked them would stall every stream.
        gc.freeze()
        # No connection may cross a fork.
        self.accounts.dispose()

    def rehearse(self) -> int:
        """Does once what no worker should have to. Gives the number of streams that can be spoken at once."""
        return uvloop.run(self._rehearse())

    async def _rehearse(self) -> int:
        async with self._service() as service:
            await warm_engines(service.engine, next(iter(self.voices.values())))
            return self.admission.streams

    def work(self, stop: Stop, post: Post) -> None:
        self.admission.seat(post.number)
        with self.oversight.seat(post.number):
            uvloop.run(self._serve(stop, post))

    async def _serve(self, stop: Stop, post: Post) -> None:
        beating = asyncio.create_task(_beat(post))
        async with self._service() as service:
            server = create_server(service, on_listening=post.note_serving)
            draining = asyncio.create_task(_drain_when_told(stop, service, server))
            await server.serve([post.listener])
            draining.cancel()
        beating.cancel()

    def _service(self) -> AbstractAsyncContextManager[Service]:
        return open_service(
            self.settings, self.voices, self.accounts, self.engine_address, self.admission, self.oversight
        )


async def _beat(post: Post) -> None:
    while True:
        post.beats.value += 1
        await asyncio.sleep(TICK_SECONDS)


async def _drain_when_told(stop: Stop, service: Service, server: uvicorn.Server) -> None:
    while not stop.has_begun:  # noqa: ASYNC110 (no event reaches across processes)
        await asyncio.sleep(TICK_SECONDS)
    service.draining.set()
    while _has_callers(server.server_state) and stop.seconds_left > 0:  # noqa: ASYNC110
        await asyncio.sleep(TICK_SECONDS)
    server.should_exit = True


def _has_callers(state: ServerState) -> bool:
    """Each request and each open socket is a task. A slow reader's last audio can outlast its task."""
    return bool(state.tasks) or any(each.transport.get_write_buffer_size() for each in state.connections)
