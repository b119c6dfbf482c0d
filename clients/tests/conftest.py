"""These tests need a running server. `make test` lends them its own, through `tests/clients/`."""

import asyncio
import os
from types import SimpleNamespace

import pytest

from relay import Relay


@pytest.fixture(scope="session")
def api():
    return SimpleNamespace(url=os.environ["VARTALAAP_URL"], key=os.environ["VARTALAAP_API_KEY"])


@pytest.fixture
async def relay(api):
    async with Relay(api).running() as relay:
        yield relay


@pytest.fixture(autouse=True)
async def no_task_is_left_behind():
    yield
    if others := asyncio.all_tasks() - {asyncio.current_task()}:
        assert not (await asyncio.wait(others, timeout=2))[1]
