"""How much of a frontend one key may take up. Slots are shared out by `admission.py`."""

import resource
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from vartalaap.accounts.keys import Key
from vartalaap.admission import Busy
from vartalaap.settings import Settings
from vartalaap.shared_memory import row_for_each

# A worker speaks some 400 streams at most, and a bot is silent for most of its call.
SOCKETS_PER_WORKER = 5000
STREAMS_PER_WORKER = 2000
MOST_KEYS_AT_ONCE = 8192
# Within this share of its memory, a key's audio is made however far ahead of its readers.
AMPLE_SHARE = 1 / 8


class OverLimit(Busy):
    """To programs it is the same 503 as being busy. The detail is for the people who read it."""

    def __init__(self, detail: str) -> None:
        super().__init__()
        self.detail = detail


class Quotas:
    """Made before the workers are forked, each of which then calls `seat`."""

    def __init__(self, settings: Settings) -> None:
        workers = settings.worker_count
        _, files = resource.getrlimit(resource.RLIMIT_NOFILE)
        sockets = settings.key_sockets or workers * min(SOCKETS_PER_WORKER, files // 2)
        streams = settings.key_streams or workers * min(STREAMS_PER_WORKER, files // 4)
        self.sockets = _SharedLimit(workers, sockets, "open sockets")
        self.streams = _SharedLimit(workers, streams, "utterances in progress")
        self._most_bytes = settings.key_megabytes << 20
        self._bytes: Counter[str] = Counter()

    def seat(self, worker: int) -> None:
        """What an earlier worker of this number held is free again."""
        self.sockets.seat(worker)
        self.streams.seat(worker)

    @contextmanager
    def memory(self, key: Key, size: int = 0) -> Iterator["Holding"]:
        holding = Holding(self._bytes, key.id, self._most_bytes)
        holding.add(size)
        try:
            yield holding
        finally:
            holding.release()


class Holding:
    """The bytes that one request or socket has this worker keep for its key."""

    def __init__(self, totals: Counter[str], key_id: str, most: int) -> None:
        self.size = 0
        self._totals = totals
        self._key_id = key_id
        self._most = most

    @property
    def is_scarce(self) -> bool:
        return self._totals[self._key_id] > self._most * AMPLE_SHARE

    def check(self) -> None:
        """For new work. What has been accepted goes on, whatever the key holds."""
        if self._totals[self._key_id] > self._most:
            raise OverLimit(f"this key has over {self._most >> 20} MB of queued requests and unread audio")

    def add(self, size: int) -> None:
        self.size += size
        self._totals[self._key_id] += size

    def release(self) -> None:
        self.add(-self.size)
        if not self._totals[self._key_id]:
            del self._totals[self._key_id]
        # A task that is being cancelled may yet add to it.
        self._totals = Counter()


class _SharedLimit:
    """A worker's row has a column for each key that holds something there."""

    def __init__(self, workers: int, most: int, what: str) -> None:
        self._most = most
        self._what = what
        self._keys = row_for_each(workers, (np.int64, MOST_KEYS_AT_ONCE))
        self._counts = row_for_each(workers, (np.int32, MOST_KEYS_AT_ONCE))
        self._worker = 0
        self._columns: dict[str, int] = {}

    def seat(self, worker: int) -> None:
        self._worker = worker
        self._counts[worker] = 0

    @contextmanager
    def one(self, key: Key) -> Iterator[None]:
        own = self._counts[self._worker]
        if (column := self._columns.get(key.id)) is None:
            if own[column := int(own.argmin())]:
                raise Busy
            self._columns[key.id] = column
            # Forked processes hash alike.
            self._keys[self._worker, column] = hash(key.id)
        # It counts before it looks, so that two workers cannot both take the last.
        own[column] += 1
        try:
            if self._counts[self._keys == hash(key.id)].sum() > self._most:
                raise OverLimit(f"this key is at its limit of {self._most} {self._what}")
            yield
        finally:
            own[column] -= 1
            if not own[column]:
                del self._columns[key.id]
