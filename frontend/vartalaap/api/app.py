"""The Litestar application, and the server that runs it."""

from socket import socket

import uvicorn
from litestar import Litestar
from litestar.datastructures import State

from vartalaap.api.dictionary import DictionaryRoutes
from vartalaap.api.http import error_response
from vartalaap.api.lookups import health, normalize, usage, voices
from vartalaap.api.openai import openai_speech
from vartalaap.api.openapi import openapi
from vartalaap.api.playground import playground
from vartalaap.api.reference import reference
from vartalaap.api.rest import tts
from vartalaap.api.socket import tts_stream
from vartalaap.request import MAX_MESSAGE_BYTES
from vartalaap.service import Service

DRAIN_SECONDS = 5


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, service: Service) -> None:
        super().__init__(config)
        self._service = service

    async def shutdown(self, sockets: list[socket] | None = None) -> None:
        self._service.stopping.set()
        await super().shutdown(sockets)


def create_server(service: Service) -> uvicorn.Server:
    app = Litestar(
        [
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
        ],
        state=State({"service": service}),
        exception_handlers={Exception: error_response},
        request_max_body_size=MAX_MESSAGE_BYTES,
        openapi_config=None,
        logging_config=None,
    )
    config = uvicorn.Config(
        app,
        lifespan="off",
        # Below this level uvicorn logs each socket's URL, which can hold a key.
        log_level="warning",
        log_config=None,
        access_log=False,
        server_header=False,
        ws="websockets-sansio",
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        # A ping can queue behind minutes of audio that a client reads in real time.
        ws_ping_timeout=None,
        # Longer than the pause between a bot's turns, so that it keeps its connection.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    return _Server(config, service)
