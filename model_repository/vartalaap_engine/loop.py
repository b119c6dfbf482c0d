"""The engine's thread. One step is: take in arrivals, pick a batch, run it."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from vartalaap_engine.scheduler import MAX_BATCH, Costs, pick_batch
from vartalaap_engine.stream import SpeechStream


class EngineLoop:
    def __init__(self) -> None:
        self._arrivals: SimpleQueue[SpeechStream | None] = SimpleQueue()
        self._streams: list[SpeechStream] = []
        self._costs = Costs()
        # Each stream makes its own call, all at once, and Triton's dynamic batcher merges them.
        self._callers = ThreadPoolExecutor(MAX_BATCH - 1)
        self._thread = threading.Thread(target=self._run, name="engine loop")
        self._thread.start()

    def add(self, stream: SpeechStream) -> None:
        self._arrivals.put(stream)

    def stop(self) -> None:
        self._arrivals.put(None)
        self._thread.join()
        self._callers.shutdown()

    def _run(self) -> None:
        while self._take_arrivals():
            self._streams = [stream for stream in self._streams if stream.goes_on()]
            if self._streams:
                self._run_batch(pick_batch(self._streams, self._costs, time.monotonic()))
        for stream in self._streams:
            stream.fail(RuntimeError("the engine is stopping"))

    def _take_arrivals(self) -> bool:
        """Waits only when there is nothing to do. False once told to stop."""
        while not (self._streams and self._arrivals.empty()):
            if (stream := self._arrivals.get()) is None:
                return False
            self._streams.append(stream)
        return True

    def _run_batch(self, batch: list[SpeechStream]) -> None:
        work = [stream.next_work()[0] for stream in batch]
        started = time.monotonic()
        others = [self._callers.submit(stream.advance) for stream in batch[1:]]
        batch[0].advance()
        for call in others:
            call.result()
        self._costs.record(work, time.monotonic() - started)
