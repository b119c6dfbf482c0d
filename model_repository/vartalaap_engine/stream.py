"""One utterance on its way through the networks: what it needs next, and by when."""

import time
from collections import deque
from collections.abc import Iterable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from vartalaap_engine.contract import SAMPLE_RATE, STEP_SAMPLES, ChunkInfo
from vartalaap_engine.networks import Chunk, Infer, Score, compose, vocode
from vartalaap_engine.scheduler import Work

# Listeners start to play this long after their first frame.
HEAD_START_SECONDS = 0.1
# The first window is short, to start at once. Later ones grow, as each pays once for its context.
# They never depend on load, so that a seed gives the same bytes.
OPENING_WINDOW_STEPS = (8, 28, 28)
WINDOW_STEPS = 52
# A chunk's last few steps join the window before them.
SHORTEST_WINDOW_STEPS = 8
# What a call costs whatever its length, in the units of that length.
ACOUSTIC_OVERHEAD = 20
VOCODER_OVERHEAD = 6


class Listener(Protocol):
    def send(
        self, audio: NDArray[np.float32], chunk: ChunkInfo, starts: NDArray[np.int32] | None
    ) -> None: ...

    def close(self, error: Exception | None) -> None: ...

    def has_left(self) -> bool: ...


class SpeechStream:
    def __init__(
        self, chunks: Iterable[Chunk], infer: Infer, listener: Listener, buffered_s: float = 0
    ) -> None:
        self.runs_dry_at = time.monotonic() + buffered_s if buffered_s else None
        self._infer = infer
        self._listener = listener
        self._waiting = deque(chunks)
        self._score: Score | None = None
        self._chunk_number = -1
        self._step = 0
        self._windows_sent = 0
        self._open = True

    def next_work(self) -> list[Work]:
        """The calls between now and the listener's next audio. Empty once all is spoken."""
        if self._score is not None:
            return [Work("vocoder", VOCODER_OVERHEAD + len(self._window(self._score)))]
        if not self._waiting:
            return []
        return [
            Work("acoustic", ACOUSTIC_OVERHEAD + len(self._waiting[0].ids)),
            Work("vocoder", VOCODER_OVERHEAD + self._window_steps()),
        ]

    def advance(self) -> None:
        """Makes the first of those calls. A failure ends this stream and no other."""
        try:
            if self._score is None:
                self._score = compose(self._infer, self._waiting.popleft())
                self._chunk_number += 1
                self._step = 0
            else:
                self._speak_window(self._score)
        except Exception as error:
            self.fail(error)

    def goes_on(self) -> bool:
        """Closes the stream if all is spoken or the listener has left."""
        if self._open and (not self.next_work() or self._listener.has_left()):
            self._open = False
            self._listener.close(None)
        return self._open

    def fail(self, error: Exception) -> None:
        if self._open:
            self._open = False
            self._listener.close(error)

    def _window_steps(self) -> int:
        opening = self._windows_sent < len(OPENING_WINDOW_STEPS)
        return OPENING_WINDOW_STEPS[self._windows_sent] if opening else WINDOW_STEPS

    def _window(self, score: Score) -> range:
        stop = self._step + self._window_steps()
        return range(self._step, stop if stop + SHORTEST_WINDOW_STEPS <= score.steps else score.steps)

    def _speak_window(self, score: Score) -> None:
        window = self._window(score)
        audio = vocode(self._infer, score, window)
        if window.stop == score.steps:
            audio = np.pad(audio, (0, score.pause_samples))
            self._score = None
        speech = score.steps * STEP_SAMPLES
        info = ChunkInfo(
            self._chunk_number, speech + score.pause_samples, speech, round(score.seconds_taken * 1e6)
        )
        self._listener.send(audio, info, None if window.start else score.phoneme_starts)
        self._step = window.stop
        self._windows_sent += 1
        now = time.monotonic()
        playing_until = now + HEAD_START_SECONDS if self.runs_dry_at is None else max(now, self.runs_dry_at)
        self.runs_dry_at = playing_until + len(audio) / SAMPLE_RATE
