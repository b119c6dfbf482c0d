"""The Litestar application, and the server that runs it."""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial
from socket import socket
from typing import cast

import uvicorn
from litestar import Litestar
from litestar.datastructures import State
from litestar.types import ControllerRouterHandler, Receive, Scope, Send

from vartalaap.api.dictionary import DictionaryRoutes
from vartalaap.api.http import error_response
from vartalaap.api.lookups import health, normalize, usage, voices
from vartalaap.api.monitor import metrics
from vartalaap.api.openai import openai_speech
from vartalaap.api.openapi import openapi
from vartalaap.api.playground import playground
from vartalaap.api.protocols import WebSockets, bound_sending, http_on_a_wire
from vartalaap.api.reference import reference
from vartalaap.api.rest import tts
from vartalaap.api.socket import tts_stream
from vartalaap.api.wire import REQUEST_SECONDS, Lobby
from vartalaap.request import MAX_MESSAGE_BYTES
from vartalaap.service import Service

ROUTES = (
    tts,
    tts_stream,
    openai_speech,
    normalize,
    DictionaryRoutes,
    voices,
    usage,
    health,
    openapi,
    reference,
    playground,
)
# The drain is over by then.
CLOSING_SECONDS = 1
# libuv accepts one connection a listener in each round of the event loop. A busy worker's rounds are long,
# and callers would wait in the kernel for seconds before they could even be refused.
ACCEPTS_AT_ONCE = 16


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, service: Service, on_listening: Callable[[], None]) -> None:
        super().__init__(config)
        self._service = service
        self._on_listening = on_listening
        self._cpu_seconds = 0.0

    async def startup(self, sockets: list[socket] | None = None) -> None:
        copies = [listener.dup() for listener in sockets or () for _ in range(ACCEPTS_AT_ONCE)]
        listeners = list(filter(None, [*copies, self._service.oversight.listen_for_scrapes()]))
        for listener in listeners:
            bound_sending(listener)
        await super().startup(listeners)
        self._on_listening()

    async def on_tick(self, counter: int) -> bool:
        before, self._cpu_seconds = self._cpu_seconds, time.process_time()
        self._service.metrics.add("worker_cpu_seconds", self._cpu_seconds - before)
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket] | None = None) -> None:
        self._service.stopping.set()
        await super().shutdown(sockets)


def create_app(service: Service, routes: Sequence[ControllerRouterHandler] = ROUTES) -> Litestar:
    return Litestar(
        routes,
        state=State({"service": service}),
        exception_handlers={Exception: error_response},
        request_max_body_size=MAX_MESSAGE_BYTES,
        openapi_config=None,
        logging_config=None,
    )


def create_server(service: Service, on_listening: Callable[[], None] = lambda: None) -> uvicorn.Server:
    api, monitor = create_app(service), create_app(service, [metrics])

    async def by_port(scope: Scope, receive: Receive, send: Send) -> None:
        is_scrape = scope["server"] and scope["server"][1] == service.oversight.monitor_port
        await (monitor if is_scrape else api)(scope, receive, send)

    config = uvicorn.Config(
        by_port,
        # uvicorn asks for a class, and only calls it.
        http=cast(type[asyncio.Protocol], partial(http_on_a_wire, Lobby())),
        lifespan="off",
        # Below this level uvicorn logs each socket's URL, which can hold a key.
        log_level="warning",
        log_config=None,
        access_log=False,
        server_header=False,
        # Nothing here asks for the client's address.
        proxy_headers=False,
        ws=WebSockets,
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        # A ping can queue behind minutes of audio that a client reads in real time.
        ws_ping_timeout=None,
        timeout_keep_alive=REQUEST_SECONDS,
        timeout_graceful_shutdown=CLOSING_SECONDS,
    )
    return _Server(config, service, on_listening)
