"""How one request for speech went: its line in the log, and its part in the metrics."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from vartalaap.admission import Busy
from vartalaap.errors import ApiError, Draining, internal_error
from vartalaap.metrics import Interface, Metrics, Outcome
from vartalaap.quotas import OverLimit
from vartalaap_engine.contract import SAMPLE_RATE
from vartalaap_engine.stream import HEAD_START_SECONDS

logger = logging.getLogger(__name__)

# To tell the size of what was never spoken.
CHARACTERS_PER_SECOND = 14


class Report:
    """A context manager round the whole request, which is told of things as they become known."""

    def __init__(self, metrics: Metrics, interface: Interface, received_at: float | None = None) -> None:
        self._metrics = metrics
        self._interface = interface
        self._owed_since = time.perf_counter()
        self.received_at = received_at or self._owed_since
        self.request_id: str | None = None
        self.key_id: str | None = None
        self.voice: str | None = None
        self.characters = 0
        self.delivered = False
        self._queue_s: float | None = None
        self._first_audio_s: float | None = None
        self._audio_s = self._runs_dry_at = 0.0
        self._stalled = False
        self._may_be_late = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, cause: BaseException | None, __: object) -> None:
        """Any fault of ours leaves as an ApiError. An OSError is the client's leaving."""
        if isinstance(cause, Exception) and not isinstance(cause, ApiError | OSError):
            self.close(error := internal_error(cause, self.request_id))
            raise error from None
        self.close(cause if isinstance(cause, ApiError) else None)

    def close(self, error: ApiError | None) -> None:
        outcome = self._outcome(error)
        self._metrics.count_utterance(self._interface, outcome)
        if self._audio_s:
            self._metrics.add("characters", self.characters)
            self._metrics.add("stalls", self._stalled)
        elif outcome == "busy":
            self._metrics.add("demand_seconds", self.characters / CHARACTERS_PER_SECOND)
        self._log(outcome, error)

    @contextmanager
    def queueing(self) -> Iterator[None]:
        since = time.perf_counter()
        try:
            with self._metrics.one_more("queued"):
                yield
        finally:
            if self._queue_s is None:
                self._queue_s = time.perf_counter() - since
                self._metrics.observe("queue_seconds", self._queue_s)

    def waited_for_client(self) -> None:
        """Neither that time nor a gap that it leaves in the audio is held against us."""
        self._owed_since = time.perf_counter()
        self._may_be_late = True

    def made(self, samples: int) -> None:
        now, seconds = time.perf_counter(), samples / SAMPLE_RATE
        if self._first_audio_s is None:
            self._first_audio_s = now - self._owed_since
            self._metrics.observe("first_audio_seconds", self._first_audio_s)
        if self._may_be_late:
            self._runs_dry_at = max(self._runs_dry_at, now + HEAD_START_SECONDS)
        self._may_be_late = False
        self._stalled |= bool(samples) and now > self._runs_dry_at
        self._runs_dry_at += seconds
        self._audio_s += seconds
        self._metrics.add("audio_seconds", seconds)
        self._metrics.add("demand_seconds", seconds)

    def _outcome(self, error: ApiError | None) -> Outcome:
        match error:
            case None:
                return "spoken" if self.delivered else "cancelled"
            case OverLimit():
                return "limited"
            case Busy() | Draining():
                return "busy"
        return "refused" if error.status < 500 else "failed"

    def _log(self, outcome: Outcome, error: ApiError | None) -> None:
        fields = {
            "request_id": self.request_id,
            "key_id": self.key_id,
            "interface": self._interface,
            "voice": self.voice,
            "characters": self.characters,
            "queue_ms": _milliseconds(self._queue_s),
            "first_audio_ms": _milliseconds(self._first_audio_s),
            "audio_s": round(self._audio_s, 3),
            "stalled": self._stalled,
            "outcome": outcome,
        }
        if error:
            fields["status"] = error.status
            # A refusal can quote the caller's text.
            if error.status >= 500:
                fields["error"] = error.detail or error.message
        level = logging.ERROR if outcome == "failed" else logging.INFO
        logger.log(level, "utterance", extra={"fields": fields})


def _milliseconds(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds * 1000, 1)
