"""The real API over an engine that can be held back or made to fail, to force what real ones seldom do."""

import asyncio
import socket
import threading
from collections import defaultdict
from contextlib import contextmanager

import numpy as np
import pytest

from perf.local_server import Api
from vartalaap.accounts.database import database
from vartalaap.accounts.keys import create_key
from vartalaap.accounts.ledger import Ledger
from vartalaap.admission import Admission
from vartalaap.api.app import create_server
from vartalaap.engine.client import Piece
from vartalaap.engine.probe import Health
from vartalaap.oversight import Oversight
from vartalaap.service import Service
from vartalaap.settings import Settings
from vartalaap.text.script import warm_up
from vartalaap.voices.loudness import Loudness
from vartalaap_engine.contract import ChunkInfo


class ScriptedEngine:
    """Gives a hum, in two pieces a chunk."""

    last_heard = float("inf")

    def __init__(self):
        self.active = 0
        self.piece_samples = 2400
        # Before this many pieces of an utterance, it waits for `released` or raises `error`.
        self.stops_after = None
        self.error = None
        self.released = threading.Event()

    async def speak(self, order, entry):
        entry.on_admitted()
        self.active += 1
        try:
            hum = np.sin(np.arange(self.piece_samples, dtype=np.float32) / 20) / 10
            for count in range(2 * len(order.chunks)):
                while count == self.stops_after and not self.released.is_set():
                    if self.error:
                        raise self.error
                    await asyncio.sleep(0.01)
                yield Piece(
                    hum, ChunkInfo(count // 2, 2 * len(hum), len(hum), 1000), ends_chunk=count % 2 == 1
                )
        finally:
            self.active -= 1


@pytest.fixture
def engine():
    return ScriptedEngine()


@pytest.fixture
def scripted(engine, voices, tmp_path):
    """A client with 10 million credits, of a server with one slot."""
    warm_up()
    with database(Settings(home=tmp_path)) as accounts, serving(engine, voices, accounts) as url:
        yield Api(url, create_key(accounts, credits=10**7))


@contextmanager
def serving(engine, voices, accounts):
    servers, ready = [], threading.Event()

    async def serve(listener):
        async with Ledger(accounts, "") as ledger:
            loudness = Loudness(defaultdict(lambda: {"default": -20, "telephony": -20}))
            health, oversight = Health(engine, voices["kiara"]), Oversight(Settings())
            service = Service(voices, loudness, engine, health, Admission(1), ledger, oversight)
            servers.append(create_server(service))
            ready.set()
            await servers[0].serve([listener])

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=asyncio.run, args=[serve(listener)])
        thread.start()
        assert ready.wait(60)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            engine.released.set()
            servers[0].should_exit = True
            thread.join()
