"""One worker's queue, over a supply of slots that the tests set."""

import asyncio
from contextlib import AsyncExitStack, ExitStack, suppress

import pytest

from vartalaap import admission
from vartalaap.admission import Admission, Busy
from vartalaap.engine.fleet import Supply


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(admission, "LONGEST_WAIT_SECONDS", 0.05)
    monkeypatch.setattr(admission, "WAIT_IN_OVERLOAD_SECONDS", 0.01)


def gate_over(slots, others=0, fixed=None):
    gate = Admission(fixed)
    gate.supply = lambda: Supply(1, slots, slots - others)
    return gate


async def fill(gate, held, keys):
    """How many get in before the first is refused."""
    for count, key in enumerate(keys):
        try:
            await held.enter_async_context(gate.slot(key))
        except Busy:
            return count
    return len(keys)


@pytest.mark.parametrize(
    ("gate", "keys", "admitted"),
    [
        (gate_over(4), "a" * 9, 4),
        (gate_over(4, fixed=2), "a" * 9, 2),
        (gate_over(4, fixed=8), "a" * 9, 4),
        (gate_over(4, others=3), "a" * 9, 1),
        (gate_over(4), "abcdefgh", 4),
        # Where one key has taken all, the others together get a tenth on top.
        (gate_over(20), "a" * 20 + "bcdefgh", 22),
    ],
)
def test_how_many_are_admitted(gate, keys, admitted):
    async def run():
        async with AsyncExitStack() as held:
            return await fill(gate, held, keys)

    assert asyncio.run(run()) == asyncio.run(run()) == admitted


def test_a_freed_slot_goes_to_the_key_that_holds_fewest(monkeypatch):
    monkeypatch.setattr(admission, "LONGEST_WAIT_SECONDS", 60)
    monkeypatch.setattr(admission, "OVERDRAFT", 0)
    gate, served = gate_over(2), []

    async def ask(key):
        async with gate.slot(key):
            served.append(key)

    async def run():
        async with gate.slot("a"), asyncio.TaskGroup() as waiting, gate.slot("a"):
            for key in "aaab":
                waiting.create_task(ask(key))
            await asyncio.sleep(0)

    asyncio.run(run())
    assert served == list("baaa")


def test_after_a_refusal_that_key_alone_waits_less(monkeypatch):
    monkeypatch.setattr(admission, "OVERLOAD_SECONDS", 60)
    monkeypatch.setattr(admission, "OVERDRAFT", 0)
    gate = gate_over(1)

    async def run():
        async with AsyncExitStack() as held:
            assert await fill(gate, held, "aa") == 1
            monkeypatch.setattr(admission, "LONGEST_WAIT_SECONDS", 60)
            other = asyncio.create_task(fill(gate, AsyncExitStack(), "b"))
            assert await asyncio.wait_for(fill(gate, held, "a"), 30) == 0
        assert await other == 1

    asyncio.run(run())


@pytest.mark.parametrize(("is_behind", "others"), [(True, 0), (False, 4)])
def test_a_worker_that_can_take_no_newcomer_still_finishes_what_it_began(is_behind, others):
    gate = gate_over(4, others)
    gate.is_behind = lambda: is_behind

    async def run():
        assert await fill(gate, AsyncExitStack(), "a") == 0
        async with asyncio.timeout(30), gate.slot("a", begun=True) as refusable_until:
            assert refusable_until is None

    asyncio.run(run())


def test_a_flood_is_refused_as_it_arrives_and_sooner_once_it_has_been(monkeypatch):
    monkeypatch.setattr(admission, "OVERLOAD_SECONDS", 60)
    gate = gate_over(1000)

    def arrivals(key):
        with ExitStack() as arriving, suppress(Busy):
            for count in range(1000):  # noqa: B007
                arriving.enter_context(gate.arriving(key))
        return count

    most, fewer = admission.MOST_ARRIVALS, admission.ARRIVALS_IN_OVERLOAD
    assert list(map(arrivals, "aab")) == [most, fewer, most]


def test_a_worker_that_has_caught_up_is_not_given_the_whole_queue_at_once(monkeypatch):
    monkeypatch.setattr(admission, "LONGEST_WAIT_SECONDS", 60)
    gate, speaking, together = gate_over(1000), set(), []
    gate.is_behind = lambda: len(speaking) >= 3

    async def speak(number):
        async with gate.slot("a"):
            speaking.add(number)
            together.append(len(speaking))
            await asyncio.sleep(0.01)
            speaking.remove(number)

    async def run():
        await asyncio.gather(*map(speak, range(30)))

    asyncio.run(run())
    assert len(together) == 30 and max(together) <= 4
