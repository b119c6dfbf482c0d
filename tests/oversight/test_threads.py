import asyncio
import threading
from types import SimpleNamespace

import pytest

from vartalaap import ration
from vartalaap.threads import on_thread


def test_a_keys_long_work_waits_for_its_own_even_if_cancelled_and_for_nobody_elses():
    begun, released = threading.Event(), threading.Event()

    async def work():
        cancelled = asyncio.create_task(on_thread("one", lambda: (begun.set(), released.wait(30))))
        await asyncio.to_thread(begun.wait, 30)
        cancelled.cancel()
        behind = asyncio.create_task(on_thread("one", released.is_set))
        assert await on_thread("other", released.is_set) is False
        released.set()
        assert await behind is True

    asyncio.run(work())


def test_a_ration_allows_a_burst_and_then_its_share(monkeypatch):
    clock = SimpleNamespace(now=100, monotonic=lambda: clock.now)
    monkeypatch.setattr(ration, "time", clock)
    tenth = ration.Ration(0.1)
    tenth.spend(0.1 * ration.SAVED_SECONDS)
    assert tenth.rest_seconds == 0
    tenth.spend(0.5)
    clock.now += 1
    assert tenth.rest_seconds == pytest.approx(4)
