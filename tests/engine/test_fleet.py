"""Two real engines over no-op networks, at two addresses and one port, as a Kubernetes service has them."""

import asyncio
import signal
import socket
import time
from contextlib import AsyncExitStack, ExitStack, aclosing, contextmanager

import psutil
import pytest

from perf.load.clients import Client, Record
from perf.no_ops.service import frontend_of, no_op_engine, slowed
from perf.texts import Line
from tests.engine.callers import begun, listen, streams, until
from tests.postgres import new_database
from vartalaap.engine import fleet
from vartalaap.engine.call import NO_TEXT, Connection
from vartalaap.engine.client import Engine, Entry, Order
from vartalaap.engine.endpoint import Endpoint
from vartalaap.errors import WorkerGone
from vartalaap.ports import free_port
from vartalaap.text.script import prepare
from vartalaap_engine.contract import DRAIN_PARAMETER

HOSTS, SLOTS = ["127.0.0.1", "127.0.0.2"], 4
CHUNKS = prepare("Hold on. Nearly done now.", "en-US").chunks


@pytest.fixture(scope="module")
def tritons(tmp_path_factory):
    """The last two tests each use one up."""
    settings = {"on_tcp": True, "port": free_port(), "max_streams": SLOTS}
    with ExitStack() as running:
        yield [
            running.enter_context(no_op_engine(tmp_path_factory.mktemp("engine"), host=host, **settings))
            for host in HOSTS
        ]


@pytest.fixture
def url(tritons):
    return ",".join(triton.address for triton in tritons)


@pytest.fixture
def short(voices):
    return Order(CHUNKS, voices["kiara"])


@pytest.fixture
def endless(voices):
    return Order(CHUNKS * 500, voices["kiara"])


@pytest.fixture
def unhurried(tritons):
    with slowed(tritons[0], 0.05), slowed(tritons[1], 0.05):
        yield


def if_room(seconds=30):
    return Entry(time.monotonic() + seconds)


async def connected(held, url, engines=2):
    engine = await held.enter_async_context(aclosing(Engine(url)))
    await until(lambda: streams(engine) == [0] * engines)
    return engine


def run(test):
    async def with_stack():
        async with AsyncExitStack() as held:
            await test(held)

    asyncio.run(with_stack())


@contextmanager
def frozen(process):
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


async def is_gone_in_time(pieces):
    with pytest.raises(WorkerGone):
        async with asyncio.timeout(5):
            async for _ in pieces:
                pass


def test_work_goes_where_other_frontends_have_left_room(tritons, url, endless, unhurried):
    async def test(held):
        ours, theirs = await connected(held, url), await connected(held, tritons[0].address, engines=1)
        for _ in range(3):
            await held.enter_async_context(begun(theirs, endless))
        await until(lambda: streams(ours) == [3, 0])
        for _ in range(3):
            await held.enter_async_context(begun(ours, endless))
        await until(lambda: streams(ours) == [3, 3])

    run(test)


def test_frontends_that_ask_at_once_get_no_more_than_the_slots(tritons, url, short):
    async def test(held):
        frontends = [await connected(held, url) for _ in range(2)]
        with slowed(tritons[0]), slowed(tritons[1]):
            calls = [asyncio.create_task(listen(each, short, if_room(1))) for each in frontends * 2 * SLOTS]
            await until(lambda: sum(call.done() for call in calls) == 2 * SLOTS)
            await until(lambda: streams(frontends[0]) == [SLOTS, SLOTS])
        answers = await asyncio.gather(*calls, return_exceptions=True)
        assert sorted(type(answer).__name__ for answer in answers) == ["Busy"] * 8 + ["list"] * 8

    run(test)


def test_a_name_is_followed_as_engines_come_and_go(tritons, short, endless, unhurried, monkeypatch):
    listed, real = HOSTS[:1], socket.getaddrinfo

    def getaddrinfo(_, port, **options):
        if not listed:
            raise socket.gaierror
        return [record for host in listed for record in real(host, port, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(fleet, "LOOK_UP_EVERY_SECONDS", 0.05)

    async def test(held):
        engine = await connected(held, tritons[0].address.replace(HOSTS[0], "engines.test"), engines=1)
        playing = await held.enter_async_context(begun(engine, endless))
        listed.append(HOSTS[1])
        await until(lambda: streams(engine) == [1, 0])
        del listed[0]
        await until(lambda: streams(engine) == [0])
        listed.clear()
        # Time for the engine that is no longer listed to have been dropped, were it idle.
        for _ in range(20):
            await anext(playing)
        assert await listen(engine, short, if_room())

    run(test)


def test_a_frozen_engine_fails_its_listeners_hands_on_newcomers_and_is_taken_back(
    tritons, url, short, endless, unhurried
):
    async def test(held):
        engine = await connected(held, url)
        alone = await connected(held, tritons[0].address, engines=1)
        playing = await held.enter_async_context(begun(alone, endless))
        await until(lambda: streams(engine) == [1, 0])
        with frozen(tritons[0].process):
            newcomers = asyncio.gather(*(listen(engine, short, if_room()) for _ in range(3)))
            await is_gone_in_time(playing)
            heard = await newcomers
        await until(lambda: streams(engine) == [0, 0] and streams(alone) == [0])
        assert heard == [await listen(alone, short, if_room())] * 3

    run(test)


def test_two_frontends_and_two_engines_lose_one_of_each_under_load(
    tritons, url, unhurried, postgres_url, tmp_path_factory
):
    line = Line("kiara", "The van goes past the market. It stops at the bridge.")
    database = new_database(postgres_url)

    async def keep_calling(clients, is_over):
        """As a load balancer would, it leaves a frontend that has failed it."""
        while not is_over.is_set():
            if (await clients[0].call(line, time.monotonic())).failure:
                clients = clients[-1:]

    async def test(held):
        watcher, records = await connected(held, url), [Record(0), Record(0)]
        clients = [
            await held.enter_async_context(aclosing(Client(server.url, api.key, False, record)))
            for server, record in zip(servers, records, strict=True)
        ]

        async def until_served(calls, count):
            enough = len(calls) + count
            await until(lambda: len(calls) >= enough and all(streams(watcher)))

        is_over, (doomed, surviving) = asyncio.Event(), (record.calls for record in records)
        async with asyncio.TaskGroup() as callers:
            for first in (0, 1) * 3:
                callers.create_task(keep_calling(clients[first:], is_over))
            await until_served(doomed, 9)
            for process in [frontend, *frontend.children()]:
                process.kill()
            await until_served(surviving, 12)
            assert not any(call.failure for call in surviving)
            tritons[0].process.kill()
            await until_served(surviving, 18)
            is_over.set()
        await until(lambda: streams(watcher) == [0])

        # Only those who had begun to hear the dead engine fail, and they pay nothing.
        failed = [call for call in surviving if call.failure]
        assert len(failed) <= SLOTS and all(call.first_audio_s for call in failed)
        ended = sum(not (call.failure or call.refused_after_s) for call in doomed + surviving)
        cut_off = sum(bool(call.failure) for call in doomed)
        assert ended <= len(api.get("/v1/usage", limit=1000).json()["entries"]) <= ended + cut_off
        assert api.get("/health").status_code == 200

    with ExitStack() as running:
        servers, processes = zip(
            *(
                running.enter_context(frontend_of(Endpoint(url), home, database_url=database))
                for home in map(tmp_path_factory.mktemp, "ab")
            ),
            strict=True,
        )
        api, frontend = servers[1].new_client(), psutil.Process(processes[0].pid)
        run(test)


def test_a_draining_engine_takes_no_newcomer_and_speaks_on_until_its_model_freezes(
    tritons, short, endless, unhurried
):
    async def test(held):
        engine = await connected(held, tritons[1].address, engines=1)
        playing = await held.enter_async_context(begun(engine, endless))
        with (await held.enter_async_context(aclosing(Connection(tritons[1].address)))).call() as call:
            call.ask("tts", NO_TEXT, {DRAIN_PARAMETER: True})
        await until(lambda: not engine.supply().engines)
        with pytest.raises(WorkerGone):
            await listen(engine, short, if_room())
        assert await listen(engine, short), "the next passage of an utterance that has begun"
        assert await anext(playing)
        # Triton never takes back a model's process that has been frozen, so this has to come last.
        stubs = psutil.Process(tritons[1].process.pid).children()
        with frozen(next(stub for stub in stubs if "/tts/" in stub.cmdline()[1])):
            await is_gone_in_time(playing)

    run(test)
