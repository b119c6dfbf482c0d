"""One utterance on its way through the networks: what it needs next, and by when."""

import time
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from vartalaap_engine.contract import ACOUSTIC, SAMPLE_RATE, STEP_SAMPLES, VOCODER, ChunkInfo
from vartalaap_engine.networks import Chunk, Score
from vartalaap_engine.pace import SHORTEST_WINDOW_STEPS, Pace
from vartalaap_engine.scheduler import Work

# Listeners start to play this long after their first frame.
HEAD_START_SECONDS = 0.1
# What a call costs whatever its length, in the units of that length.
ACOUSTIC_OVERHEAD = 20
VOCODER_OVERHEAD = 6


class Piece(NamedTuple):
    audio: NDArray[np.float32]
    chunk: ChunkInfo
    # Only with a chunk's first piece.
    phoneme_starts: NDArray[np.int32] | None


class Listener(Protocol):
    """Gets exactly one of a `last` piece and a `close`."""

    def send(self, piece: Piece, last: bool) -> None: ...

    def close(self, error: Exception | None) -> None: ...

    def has_left(self) -> bool: ...


class SpeechStream:
    def __init__(
        self, chunks: Iterable[Chunk], pace: Pace, listener: Listener, buffered_s: float = 0
    ) -> None:
        self.arrived_at = time.monotonic()
        self.runs_dry_at = self.arrived_at + buffered_s if buffered_s else None
        self.open = True
        # The speech so far, without its pauses, and this stream's share of the time that it took.
        self.speech_s = self.cost_s = 0.0
        self._pace = pace
        self._listener = listener
        self._waiting = deque(chunks)
        self._score: Score | None = None
        self._chunk_number = -1
        self._step = 0
        self._windows_sent = 0

    def next_work(self) -> list[Work]:
        """The calls between now and the listener's next audio."""
        if window := self.next_window():
            return [Work(VOCODER.name, VOCODER_OVERHEAD + len(window[1]))]
        return [
            Work(ACOUSTIC.name, ACOUSTIC_OVERHEAD + len(self.next_chunk().ids)),
            Work(VOCODER.name, VOCODER_OVERHEAD + self._pace.window(self._windows_sent)),
        ]

    def next_chunk(self) -> Chunk:
        return self._waiting[0]

    def begin_chunk(self, score: Score) -> None:
        self._waiting.popleft()
        self._score, self._step = score, 0
        self._chunk_number += 1

    def next_window(self) -> tuple[Score, range] | None:
        """None between chunks."""
        if (score := self._score) is None:
            return None
        stop = self._step + self._pace.window(self._windows_sent)
        return score, range(self._step, stop if stop + SHORTEST_WINDOW_STEPS <= score.steps else score.steps)

    def send_window(self, score: Score, window: range, audio: NDArray[np.float32]) -> None:
        if ends_chunk := window.stop == score.steps:
            audio = np.concatenate([audio, np.zeros(score.pause_samples, np.float32)])
            self._score = None
        speech = score.steps * STEP_SAMPLES
        info = ChunkInfo(
            self._chunk_number, speech + score.pause_samples, speech, round(score.seconds_taken * 1e6)
        )
        self.open = bool(self._waiting) or not ends_chunk
        self.speech_s += len(window) * STEP_SAMPLES / SAMPLE_RATE
        self._step = window.stop
        self._windows_sent += 1
        now = time.monotonic()
        plays_at = now + HEAD_START_SECONDS if self.runs_dry_at is None else max(now, self.runs_dry_at)
        self.runs_dry_at = plays_at + len(audio) / SAMPLE_RATE
        self._listener.send(Piece(audio, info, None if window.start else score.phoneme_starts), not self.open)

    def goes_on(self) -> bool:
        """Closes the stream if the listener has left."""
        if self._listener.has_left():
            self.close()
        return self.open

    def close(self, error: Exception | None = None) -> None:
        if self.open:
            self.open = False
            self._listener.close(error)
