"""What a supervisor needs: children that die with it, a way to tell hung from busy, and when to stop."""

import ctypes
import fcntl
import logging
import math
import multiprocessing
import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, TypeVar

import psutil

from vartalaap.errors import SetupError

logger = logging.getLogger(__name__)

T = TypeVar("T")

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
PR_SET_PDEATHSIG = 1

# Time is counted in the supervisor's ticks, so that a pause of the whole machine is held against no one.
TICK_SECONDS = 0.1
QUIET_TICKS = 15
STUCK_TICKS = 10
# A look can miss work that passes between threads, and a hung engine still wakes to answer reports.
TICKS_FORGIVEN_FOR_WORK = 0.25
# As long as a whole utterance may take.
MOST_TICKS_BUSY = 1200


def die_with_parent(by: signal.Signals = signal.SIGKILL) -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, by)


def start_group(
    command: list[str], environment: dict[str, str], output: IO[bytes]
) -> subprocess.Popen[bytes]:
    """Ctrl-C does not reach it. It dies with us, and so do its children, which `die_with_parent` misses."""
    return subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
        process_group=0,
        preexec_fn=_die_when_input_closes,
    )


def _die_when_input_closes() -> None:
    """The kernel signals a pipe's owner, here a whole group, when the other end goes."""
    fcntl.fcntl(0, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(0, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC)


class Fork:
    """A child that heeds no signal to stop. A terminal sends one to all, but the supervisor says when."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._process = multiprocessing.get_context("fork").Process(target=_run, args=[work, os.getpid()])
        # Blocked and not ignored, since uvicorn puts in handlers of its own.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            self._process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        self.process = psutil.Process(self._process.pid)

    @property
    def status(self) -> int | None:
        """None while it lives."""
        return self._process.exitcode

    def close(self) -> None:
        self._process.kill()
        self._process.join()


def _run(work: Callable[[], None], parent: int) -> None:
    die_with_parent()
    if os.getppid() == parent:
        work()
    # Python would wait for every thread, and one may be waiting for a database that hangs.
    os._exit(0)


def in_a_fork(work: Callable[[], T]) -> T:
    """For what the supervisor must not do itself: gRPC does not survive a fork."""
    answers, answering = multiprocessing.Pipe(duplex=False)

    def answer() -> None:
        try:
            answering.send((work(), None))
        except (SetupError, OSError) as error:
            answering.send((None, error))

    with answering:
        fork = Fork(answer)
    result: T
    try:
        result, error = answers.recv()
    except EOFError:
        raise SetupError("The start has failed; the error is above.") from None
    finally:
        fork.close()
    if error:
        raise error
    return result


class Vigil:
    """Processes whose pulse stops are hung, unless one is working or waiting for a core or a disk.

    So however busy the machine is, work is never taken for a hang. An endless loop passes for work, but not
    for ever.
    """

    def __init__(self, processes: Sequence[psutil.Process], pulse: Callable[[], int]) -> None:
        """The pulse is a number that changes whenever they get on."""
        self._processes = processes
        self._pulse = pulse
        self._last = pulse()
        self._quiet, self._stuck = 0, 0.0

    def finds_dead(self) -> bool:
        return psutil.STATUS_ZOMBIE in map(_status, self._processes)

    def finds_hung(self) -> bool:
        """To be asked once a tick. One that is frozen counts even while nothing is asked of it."""
        is_frozen = psutil.STATUS_STOPPED in map(_status, self._processes)
        if (pulse := self._pulse()) != self._last and not is_frozen:
            self._last, self._quiet, self._stuck = pulse, 0, 0
        self._quiet += 1
        if self._quiet > QUIET_TICKS:
            is_stuck = is_frozen or not any(map(_is_working, self._processes))
            self._stuck = max(self._stuck + (1 if is_stuck else -TICKS_FORGIVEN_FOR_WORK), 0)
        return self._stuck >= STUCK_TICKS or self._quiet >= MOST_TICKS_BUSY


def _status(process: psutil.Process) -> str:
    try:
        return str(process.status())
    except psutil.NoSuchProcess:
        return str(psutil.STATUS_ZOMBIE)


def _is_working(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        states = (psutil.Process(thread.id).status() for thread in process.threads())
        return any(state in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) for state in states)
    # Only a process that is at work ends a thread.
    return True


class Stop:
    """From now on SIGINT or SIGTERM begins the drain, and a further SIGINT ends it. Forks see the same."""

    def __init__(self, drain_seconds: float) -> None:
        self._drain_seconds = drain_seconds
        self._deadline = multiprocessing.RawValue(ctypes.c_double, math.inf)
        for each in STOP_SIGNALS:
            signal.signal(each, self._note_signal)

    @property
    def has_begun(self) -> bool:
        return self._deadline.value < math.inf

    @property
    def seconds_left(self) -> float:
        return self._deadline.value - time.monotonic()

    def _note_signal(self, number: int, _: object) -> None:
        if not self.has_begun:
            self._deadline.value = time.monotonic() + self._drain_seconds
            logger.info("draining for %g s at most; Ctrl-C ends that", self._drain_seconds)
        elif number == signal.SIGINT:
            self._deadline.value = min(self._deadline.value, time.monotonic())
