"""A share of the time, for work that a caller can ask for without end."""

import time

# What goes unused for this long is kept, so that a burst is not slowed.
SAVED_SECONDS = 2.0


class Ration:
    def __init__(self, share: float) -> None:
        self._share = share
        self._rested_at = 0.0

    @property
    def rest_seconds(self) -> float:
        """How long to wait before the next piece of work."""
        return max(self._rested_at - time.monotonic(), 0)

    def spend(self, seconds: float) -> None:
        self._rested_at = max(self._rested_at, time.monotonic() - SAVED_SECONDS) + seconds / self._share
