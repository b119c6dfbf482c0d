"""The engine's thread. One step is: take in arrivals, pick a batch, run it."""

import threading
import time
from queue import SimpleQueue

from vartalaap_engine.capacity import Capacity
from vartalaap_engine.networks import FrameCapError, Infer, compose, vocode
from vartalaap_engine.pace import Pace
from vartalaap_engine.scheduler import Costs, Scheduler
from vartalaap_engine.stream import SpeechStream

# After so many failed batches and no audio, the fault is not the requests': a GPU's errors last for good.
MOST_FAILURES = 3
# A longer stall would tell no more, and in the end would not fit in a report.
LONGEST_STALL_SECONDS = 3600


class EngineLoop:
    def __init__(self, infer: Infer, pace: Pace) -> None:
        self._infer = infer
        self._arrivals: SimpleQueue[SpeechStream | None] = SimpleQueue()
        self._costs = Costs()
        self.capacity = Capacity()
        self._scheduler: Scheduler[SpeechStream] = Scheduler(pace, self._costs)
        self._is_idle = False
        self._failures = 0
        self._got_on_at = time.monotonic()
        self._thread = threading.Thread(target=self._run, name="engine loop")
        self._thread.start()

    @property
    def stalled_s(self) -> float:
        if self._is_idle and self._failures < MOST_FAILURES:
            return 0
        return min(time.monotonic() - self._got_on_at, LONGEST_STALL_SECONDS)

    def add(self, stream: SpeechStream) -> None:
        self._arrivals.put(stream)

    def stop(self) -> None:
        self._arrivals.put(None)
        self._thread.join()

    def _run(self) -> None:
        while self._take_arrivals():
            if batch := [
                stream for stream in self._scheduler.take_batch(time.monotonic()) if stream.goes_on()
            ]:
                self._run_batch(batch)
                self._note_progress()
        while self._scheduler:
            for stream in self._scheduler.take_batch(time.monotonic()):
                stream.close(RuntimeError("the engine is stopping"))

    def _take_arrivals(self) -> bool:
        """Waits only when there is nothing to do. False once told to stop."""
        while not (self._scheduler and self._arrivals.empty()):
            self._is_idle = True
            stream = self._arrivals.get()
            self._note_progress()
            self._is_idle = False
            if stream is None:
                return False
            self._scheduler.add(stream, time.monotonic())
        return True

    def _note_progress(self) -> None:
        if self._failures < MOST_FAILURES:
            self._got_on_at = time.monotonic()

    def _run_batch(self, batch: list[SpeechStream]) -> None:
        """A failure ends these streams and no others."""
        work = [stream.next_work()[0] for stream in batch]
        started = time.monotonic()
        try:
            self._advance(batch)
        except Exception as error:
            self._failures += 1
            for stream in batch:
                stream.close(error)
            return
        now = time.monotonic()
        self._costs.record(work, now - started)
        self.capacity.record(batch, now - started)
        for stream in batch:
            if stream.open:
                self._scheduler.add(stream, now)

    def _advance(self, batch: list[SpeechStream]) -> None:
        if windows := [window for stream in batch if (window := stream.next_window())]:
            for stream, window, audio in zip(batch, windows, vocode(self._infer, windows), strict=True):
                stream.send_window(*window, audio)
            self._failures = 0
            return
        chunks = [stream.next_chunk() for stream in batch]
        for stream, score in zip(batch, compose(self._infer, chunks), strict=True):
            if isinstance(score, FrameCapError):
                stream.close(score)
            else:
                stream.begin_chunk(score)
