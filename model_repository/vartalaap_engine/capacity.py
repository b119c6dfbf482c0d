"""How many streams a `tts` model can keep ahead of real time, judged by the speech it has just made."""

import statistics
from collections import deque
from collections.abc import Sequence

from vartalaap_engine.stream import SpeechStream

# The share of the measured speed that is promised. The rest builds listeners' buffers, and pays for
# the frontend and for starting newcomers.
LOAD_FACTOR = 0.7
REMEMBERED_CHUNKS = 31
# Less speech than this is mostly overhead, and holds its slot for only a moment.
SHORTEST_SPEECH_SECONDS = 1.0


class Capacity:
    """Rows share a batch's time, so on a GPU the slots grow with the crowd."""

    def __init__(self) -> None:
        self.slots = 1
        self._speeds: deque[float] = deque(maxlen=REMEMBERED_CHUNKS)

    def record(self, batch: Sequence[SpeechStream], seconds: float) -> None:
        for stream in batch:
            stream.cost_s += seconds / len(batch)
            if stream.next_window() is None and stream.speech_s >= SHORTEST_SPEECH_SECONDS:
                self._speeds.append(stream.speech_s / stream.cost_s)
                self.slots = max(int(statistics.median_high(self._speeds) * LOAD_FACTOR), 1)
