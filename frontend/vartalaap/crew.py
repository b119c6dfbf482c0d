"""The frontend's workers. They are forked, and so share the supervisor's lexicons, and replaced when lost."""

import ctypes
import logging
import multiprocessing
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from vartalaap.errors import SetupError
from vartalaap.processes import TICK_SECONDS, Fork, Vigil

logger = logging.getLogger(__name__)

# So that a worker that cannot start is not forked ten times a second.
SHORTEST_LIFE_SECONDS = 1.0


class Post:
    """A place in the crew. It outlives its workers, so callers wait at its port while one is replaced."""

    def __init__(self, number: int, listener: socket.socket, work: Callable[["Post"], None]) -> None:
        self.number = number
        self.listener = listener
        # The worker writes these two.
        self.beats = multiprocessing.RawValue(ctypes.c_uint64)
        self.has_served = multiprocessing.RawValue(ctypes.c_bool)
        self._work = work
        self._fill()

    @property
    def is_empty(self) -> bool:
        return self._worker.status is not None

    def note_serving(self) -> None:
        self.has_served.value = True

    def kill_if_hung(self) -> None:
        if not self.is_empty and self._vigil.finds_hung():
            logger.error("frontend worker %d hangs, and is killed", self.number)
            self._worker.close()

    def refill(self) -> None:
        if self.is_empty and time.monotonic() - self._filled_at > SHORTEST_LIFE_SECONDS:
            status = self._worker.status
            logger.error("frontend worker %d ended with status %d, and is replaced", self.number, status)
            self._fill()

    def close(self) -> None:
        self._worker.close()
        # Closing would not do, as every later fork has a copy.
        with suppress(OSError):
            self.listener.shutdown(socket.SHUT_RDWR)

    def _fill(self) -> None:
        self._filled_at = time.monotonic()
        self._worker = Fork(lambda: self._work(self))
        self._vigil = Vigil([self._worker.process], lambda: self.beats.value)


class Crew:
    def __init__(self, listeners: list[socket.socket], work: Callable[[Post], None]) -> None:
        self._posts = [Post(number, listener, work) for number, listener in enumerate(listeners)]

    @property
    def has_left(self) -> bool:
        return all(post.is_empty for post in self._posts)

    def wait_until_ready(self) -> None:
        while starting := [post for post in self._posts if not post.has_served.value]:
            for post in starting:
                post.kill_if_hung()
                if post.is_empty and not post.has_served.value:
                    raise SetupError("A frontend worker stopped as it started; the error is above.")
            time.sleep(TICK_SECONDS)

    def tend(self, is_stopping: bool) -> None:
        """To be called once a tick."""
        for post in self._posts:
            post.kill_if_hung()
            if not is_stopping:
                post.refill()
            elif post.is_empty:
                post.close()

    def close(self) -> None:
        for post in self._posts:
            post.close()
