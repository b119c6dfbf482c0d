"""One engine, and what its reports say: whether it lives, and how full it is."""

import asyncio
import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tritonclient.grpc.aio import InferResult
from tritonclient.utils import InferenceServerException

from vartalaap.engine.call import NO_TEXT, Call, Connection, report_in
from vartalaap_engine.contract import REPORT_PARAMETER, Report

logger = logging.getLogger(__name__)

# Silence is counted in beats and not in seconds, so that a pause of our own is not held against an engine.
BEAT_SECONDS = 0.25
BEATS_UNTIL_DOUBTED = 4
BEATS_UNTIL_GONE = 14


class Instance:
    """One `tts` model. Its reports come from another thread than its speech, so work never delays them."""

    def __init__(self, connection: Connection, name: str) -> None:
        self.name = name
        self.address = connection.address
        self.report: Report | None = None
        # When it last gave us audio, on the monotonic clock.
        self.last_heard = -math.inf
        # Other workers' streams at its last report. Our own we know to the moment.
        self.others = 0
        self.calls: set[Call] = set()
        self._connection = connection
        self._silent_beats = 0

    @property
    def slots(self) -> int:
        return self.report.slots if self.report else 0

    @property
    def load(self) -> float:
        return (self.others + len(self.calls)) / self.slots if self.slots else math.inf

    @property
    def is_doubted(self) -> bool:
        return self._silent_beats > BEATS_UNTIL_DOUBTED

    @contextmanager
    def speaking(self) -> Iterator[Call]:
        with self._connection.call() as call:
            self.calls.add(call)
            try:
                yield call
            finally:
                self.calls.remove(call)

    def admits(self, answer: InferResult) -> bool:
        return self._note_report(answer, ours=len(self.calls) - 1).has_room

    def note_audio(self) -> None:
        self.last_heard, self._silent_beats = time.monotonic(), 0

    async def watch(self) -> None:
        """Returns when it has failed or fallen silent."""
        with self._connection.call() as call:
            while self._silent_beats < BEATS_UNTIL_GONE:
                self._silent_beats += 1
                if call.is_answered:
                    call.ask(self.name, NO_TEXT, {REPORT_PARAMETER: True})
                with suppress(TimeoutError):
                    async with asyncio.timeout(BEAT_SECONDS):
                        while isinstance(response := await call.responses.get(), InferResult):
                            call.is_answered = True
                            self._note_report(response, ours=len(self.calls))
                        return

    def _note_report(self, result: InferResult, ours: int) -> Report:
        """Calls on their way make `others` too low, which at worst earns a refusal."""
        self.report = report_in(result)
        self.others = max(self.report.streams - ours, 0)
        self._silent_beats = 0
        return self.report


class Replica:
    """The engine at one address, through all its restarts."""

    def __init__(self, address: str) -> None:
        self.instances: list[Instance] = []
        self.has_failed = False
        self._connection = Connection(address)
        self._following = asyncio.create_task(self._follow())

    @property
    def has_reported(self) -> bool:
        return bool(self.instances) and all(instance.report for instance in self.instances)

    @property
    def is_up(self) -> bool:
        """And not draining."""
        return bool(self.instances) and all(instance.slots for instance in self.instances)

    @property
    def identity(self) -> frozenset[int]:
        return frozenset(instance.report.identity for instance in self.instances if instance.report)

    @property
    def own_streams(self) -> int:
        return sum(len(instance.calls) for instance in self.instances)

    async def aclose(self) -> None:
        self._following.cancel()
        await asyncio.wait([self._following])
        await self._connection.aclose()

    async def _follow(self) -> None:
        while True:
            with suppress(InferenceServerException):
                await self._watch(await self._connection.tts_models())
            self.has_failed = True
            await asyncio.sleep(BEAT_SECONDS)

    async def _watch(self, names: list[str]) -> None:
        """An engine is restarted as a whole, so the loss of one model is the loss of all."""
        self.instances = [Instance(self._connection, name) for name in names]
        watches = [asyncio.create_task(instance.watch()) for instance in self.instances]
        try:
            await asyncio.wait(watches, return_when=asyncio.FIRST_COMPLETED)
            if self.is_up:
                logger.error("the engine at %s has stopped answering", self._connection.address)
        finally:
            for instance, watch in zip(self.instances, watches, strict=True):
                watch.cancel()
                for call in instance.calls:
                    call.responses.put_nowait(None)
            self.instances = []
            await asyncio.wait(watches)
            self._connection.hang_up_idle()
