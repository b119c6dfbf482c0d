"""Long work for a key, kept from holding up the event loop or the other keys."""

import asyncio
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TypeVar

from vartalaap.ration import Ration

KEYS_KEPT = 16
# Reading takes under a tenth of what a worker spends on speech, so this slows only what is never spoken.
SHARE = 0.2
# The event loop waits this long for a busy thread at each of its system calls. Python's own is 5 ms.
TURN_SECONDS = 0.0005

T = TypeVar("T")


async def on_thread(key_id: str, work: Callable[[], T]) -> T:
    return await _thread_of(key_id).run(work)


class _Thread:
    def __init__(self, name: str) -> None:
        sys.setswitchinterval(TURN_SECONDS)
        self._executor = ThreadPoolExecutor(1, name)
        self._ration = Ration(SHARE)

    async def run(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._executor, self._rationed, work)

    def _rationed(self, work: Callable[[], T]) -> T:
        time.sleep(self._ration.rest_seconds)
        before = time.thread_time()
        try:
            return work()
        finally:
            self._ration.spend(time.thread_time() - before)


_thread_of = lru_cache(KEYS_KEPT)(_Thread)
