"""What an utterance has made, and its client has yet to take."""

import asyncio

from vartalaap.errors import ApiError
from vartalaap.events import Audio, Output
from vartalaap.quotas import Holding

# With what the connection buffers, over 4 s in the largest format: time enough to take up speaking again.
FULL_BYTES = 1 << 18
# About what an item takes beside its audio.
ITEM_BYTES = 200


class Backlog:
    def __init__(self, holding: Holding) -> None:
        self._holding = holding
        self._items: asyncio.Queue[Output | ApiError] = asyncio.Queue()
        self._taken = asyncio.Event()

    @property
    def is_full(self) -> bool:
        """It takes more all the same: the engine cannot be asked to wait in the middle of an order."""
        return self._holding.size > FULL_BYTES and self._holding.is_scarce

    def put(self, item: Output | ApiError) -> None:
        self._holding.add(_size(item))
        self._items.put_nowait(item)

    async def take(self) -> Output:
        item = await self._items.get()
        self._holding.add(-_size(item))
        self._taken.set()
        if isinstance(item, ApiError):
            raise item.bare()
        return item

    async def room(self) -> None:
        while self.is_full:
            self._taken.clear()
            await self._taken.wait()


def _size(item: Output | ApiError) -> int:
    return ITEM_BYTES + (len(item.data) if isinstance(item, Audio) else 0)
