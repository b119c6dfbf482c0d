"""The real Triton, two `tts` models and the client over no-op networks, to meet rare races."""

import asyncio
import random
from contextlib import AsyncExitStack, aclosing

import pytest

from perf.local_server import triton_metric
from perf.no_ops.service import no_op_engine
from tests.engine.callers import begun, listen, streams, until
from vartalaap.engine.client import Engine, Order
from vartalaap.text.script import prepare

CALLERS, UTTERANCES_EACH = 6, 350
CHUNKS = prepare("Hold on. Nearly done now.", "en-US").chunks


@pytest.fixture(scope="module")
def triton(tmp_path_factory):
    with no_op_engine(
        tmp_path_factory.mktemp("engine"), tts_instances=2, device="cuda", max_streams=8
    ) as triton:
        yield triton


def test_a_stop_reaches_the_instance_that_is_speaking(triton, voices):
    endless = Order(CHUNKS * 3000, voices["kiara"])

    async def run():
        async with aclosing(Engine(triton.address)) as engine:
            async with AsyncExitStack() as playing:
                for _ in range(4):
                    await playing.enter_async_context(begun(engine, endless))
                await until(lambda: streams(engine) == [2, 2])
            await until(lambda: streams(engine) == [0, 0])

    before = triton_metric(triton.metrics_url, "acoustic", "count")
    asyncio.run(run())
    assert triton_metric(triton.metrics_url, "acoustic", "count") - before < len(endless.chunks)


def test_triton_outlives_thousands_of_utterances_cut_short_at_any_moment(triton, voices):
    order, chance = Order(CHUNKS, voices["kiara"]), random.Random(0)

    async def call_again_and_again(engine, whole):
        for _ in range(UTTERANCES_EACH):
            listening = asyncio.create_task(listen(engine, order))
            await asyncio.wait([listening], timeout=chance.choice([None, chance.random() / 50]))
            assert listening.cancel() or listening.result() == whole

    async def run():
        async with aclosing(Engine(triton.address)) as engine:
            whole = await listen(engine, order)
            await asyncio.gather(*(call_again_and_again(engine, whole) for _ in range(CALLERS)))
            assert await listen(engine, order) == whole
        assert len(asyncio.all_tasks()) == 1

    asyncio.run(run())
    assert not triton.has_stopped()
