"""Frontend workers beside the first. They are forked, and so share its lexicons and its admission."""

import asyncio
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from vartalaap.errors import SetupError

POLL_SECONDS = 0.1
STOP_SECONDS = 15

_processes = multiprocessing.get_context("fork")


class Crew:
    """The leader and its followers signal through shared flags, which no one's death can leave locked."""

    def __init__(self, followers: int, follow: Callable[["Crew"], None]) -> None:
        self._leader = os.getpid()
        self._started = _processes.RawValue("b")
        self._dismissed = _processes.RawValue("b")
        self._ready = _processes.Semaphore(0)
        self._followers = [_processes.Process(target=self._follow, args=[follow]) for _ in range(followers)]

    @contextmanager
    def forked(self) -> Iterator[None]:
        """gRPC does not survive a fork, so enter this before using it."""
        for follower in self._followers:
            follower.start()
        try:
            yield
        finally:
            self.dismiss()
            for follower in self._followers:
                follower.join(STOP_SECONDS)
                follower.kill()

    async def start(self) -> None:
        """Returns once every follower has reported ready."""
        self._started.value = True
        for _ in self._followers:
            while not self._ready.acquire(block=False):
                self.check()
                await asyncio.sleep(POLL_SECONDS)

    def check(self) -> None:
        for follower in self._followers:
            if follower.exitcode is not None:
                raise SetupError(f"A frontend worker has stopped, with status {follower.exitcode}.")

    def report_ready(self) -> None:
        self._ready.release()

    def dismiss(self) -> None:
        self._dismissed.value = True

    def is_dismissed(self) -> bool:
        """For a follower to ask. A leader that was killed has dismissed it too."""
        return bool(self._dismissed.value) or os.getppid() != self._leader

    def _follow(self, follow: Callable[["Crew"], None]) -> None:
        # The leader says when to stop. Exiting on a signal could lose the last database write.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.SIG_IGN)
        while not self.is_dismissed():
            if self._started.value:
                follow(self)
                return
            time.sleep(POLL_SECONDS)
