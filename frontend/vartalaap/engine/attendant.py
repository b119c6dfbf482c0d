"""Talks to Triton for the supervisor, which forks and so cannot use gRPC itself."""

import asyncio
import ctypes
import multiprocessing
import time
from contextlib import aclosing, suppress

from tritonclient.grpc.aio import InferResult
from tritonclient.utils import InferenceServerException

from vartalaap.engine.call import NO_TEXT, Connection, report_in
from vartalaap.engine.endpoint import Endpoint
from vartalaap.errors import SetupError, WorkerGone
from vartalaap.processes import Fork
from vartalaap_engine.contract import DRAIN_PARAMETER, REPORT_PARAMETER, Report

ASK_EVERY_SECONDS = 0.2
BRIEF_STALL_MS = 250
# Frontends have learnt of a drain by then, and sent the next passage of any utterance that has one.
NOTICE_SECONDS = 0.5


class Attendant:
    """A process that lasts as long as one run of Triton answers."""

    def __init__(self, address: str) -> None:
        # It rises while every `tts` model answers and gets on with its work.
        self.beats = multiprocessing.RawValue(ctypes.c_uint64)
        self.should_drain = multiprocessing.RawValue(ctypes.c_bool)
        self.is_drained = multiprocessing.RawValue(ctypes.c_bool)
        self.fork = Fork(lambda: self._attend(address))

    def _attend(self, address: str) -> None:
        # Its end is the news.
        with suppress(SetupError, InferenceServerException, WorkerGone):
            Endpoint(address).wait_until_ready()
            asyncio.run(self._keep_asking(address))

    async def _keep_asking(self, address: str) -> None:
        async with aclosing(Connection(address)) as connection:
            models, stalled_ms, open_at = await connection.tts_models(), 0, time.monotonic()
            while True:
                is_draining = self.should_drain.value
                parameter = DRAIN_PARAMETER if is_draining else REPORT_PARAMETER
                reports = [await _report(connection, model, parameter) for model in models]
                before, stalled_ms = stalled_ms, max(report.stalled_ms for report in reports)
                self.beats.value += stalled_ms < max(before, BRIEF_STALL_MS)
                if not is_draining or any(report.streams for report in reports):
                    open_at = time.monotonic()
                self.is_drained.value = time.monotonic() - open_at > ASK_EVERY_SECONDS + NOTICE_SECONDS
                await asyncio.sleep(ASK_EVERY_SECONDS)


async def _report(connection: Connection, model: str, parameter: str) -> Report:
    with connection.call() as call:
        call.ask(model, NO_TEXT, {parameter: True})
        if not isinstance(response := await call.responses.get(), InferResult):
            raise WorkerGone
        call.is_answered = True
    return report_in(response)
