"""Starts Triton again when any part of it dies or hangs. Its streams then break, and so fail at once."""

import logging
import time

import psutil

from vartalaap.engine.attendant import Attendant
from vartalaap.engine.endpoint import START_SECONDS
from vartalaap.engine.triton import Triton
from vartalaap.errors import SetupError
from vartalaap.processes import TICK_SECONDS, Vigil

logger = logging.getLogger(__name__)

# Then something has changed that only a whole new start, or the operator, can put right.
MOST_FAILED_RESTARTS = 3


class Keeper:
    # None while Triton starts.
    _vigil: Vigil | None

    def __init__(self, triton: Triton) -> None:
        self._triton = triton
        self._restarts_left = 0
        self._attend()

    def wait_until_ready(self) -> None:
        while not self._vigil:
            time.sleep(TICK_SECONDS / 4)
            self._follow_start()

    def tend(self) -> None:
        """To be called once a tick."""
        self._triton.log.trim()
        if not self._vigil:
            if self._follow_start():
                logger.warning("the engine is back")
        elif fault := self._find_fault(self._vigil):
            logger.error("%s, and is restarted. %s", fault, self._triton.explain_failure())
            self._restart()

    def drain(self) -> bool:
        """From the first call on, the engine takes no new work. Says whether it has none left."""
        self._attendant.should_drain.value = True
        return not self._vigil or self._attendant.is_drained.value

    def close(self) -> None:
        self._attendant.fork.close()

    def _find_fault(self, vigil: Vigil) -> str | None:
        if self._triton.has_stopped():
            return f"the engine ended with status {self._triton.process.returncode}"
        if vigil.finds_dead():
            return "the engine has lost a process"
        return "the engine hangs" if vigil.finds_hung() else None

    def _follow_start(self) -> bool:
        is_late = time.monotonic() > self._due_at
        if is_late or self._triton.has_stopped() or self._attendant.fork.status is not None:
            if not self._restarts_left:
                raise SetupError(f"The engine did not start. {self._triton.explain_failure()}")
            self._restart()
        elif self._attendant.beats.value:
            triton, beats = psutil.Process(self._triton.process.pid), self._attendant.beats
            self._vigil = Vigil(
                [*triton.children(), triton, self._attendant.fork.process], lambda: beats.value
            )
            self._restarts_left = MOST_FAILED_RESTARTS
        return bool(self._vigil)

    def _restart(self) -> None:
        self._restarts_left -= 1
        self.close()
        self._triton.kill()
        self._triton.start()
        self._attend()

    def _attend(self) -> None:
        self._attendant = Attendant(self._triton.address)
        self._due_at = time.monotonic() + START_SECONDS
        self._vigil = None
