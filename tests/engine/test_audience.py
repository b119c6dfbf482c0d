import asyncio
from contextlib import ExitStack

from vartalaap.engine.audience import MOST_IN_NEED, Audience


def served(buffers, leaves=None):
    audience, order = Audience(), []

    async def listen(buffered_s):
        with audience.joined(buffered_s) as listener:
            await audience.turn(listener, 3)
            order.append(buffered_s)

    async def run():
        tasks = {buffered_s: asyncio.create_task(listen(buffered_s)) for buffered_s in buffers}
        await asyncio.sleep(0)
        if leaves:
            tasks[leaves].cancel()
        await asyncio.wait(tasks.values())

    asyncio.run(run())
    return order


def test_those_in_need_go_first_and_then_whoever_holds_least():
    assert served([90, 30, 0.5, 60, 0]) == [0.5, 0, 30, 60, 90]


def test_one_who_leaves_the_queue_holds_up_nobody():
    assert served([90, 30, 60], leaves=30) == [60, 90]


def test_only_listeners_in_need_keep_newcomers_out():
    audience = Audience()
    with ExitStack() as present:
        for _ in range(10 * MOST_IN_NEED):
            present.enter_context(audience.joined(60))
        assert not audience.is_demanding()
        newcomers = [present.enter_context(audience.joined(0)) for _ in range(MOST_IN_NEED)]
        assert audience.is_demanding()
        asyncio.run(audience.turn(newcomers[0], 60))
        assert not audience.is_demanding()
