"""A text that is still being written."""

import asyncio
from collections.abc import AsyncIterator

Message = dict[str, str]


class LiveText:
    """Takes a language model's tokens as they come. It keeps them, so that a retry can send them again."""

    def __init__(self) -> None:
        self.ended = False
        self._messages: list[Message] = []
        self._grown = asyncio.Event()

    def append(self, text: str) -> None:
        """Pieces are joined exactly as given, so include the spaces."""
        self._add({"type": "append", "text": text})

    def flush(self) -> None:
        """Has all the text so far spoken, even if it stops in the middle of a sentence."""
        self._add({"type": "flush"})

    def end(self) -> None:
        if not self.ended:
            self._add({"type": "end"})
            self.ended = True

    async def messages(self) -> AsyncIterator[Message]:
        """Every message from the first to the end, waiting for those that are yet to be written."""
        given = 0
        while True:
            while given < len(self._messages):
                yield self._messages[given]
                given += 1
            if self.ended:
                return
            self._grown.clear()
            await self._grown.wait()

    def _add(self, message: Message) -> None:
        if self.ended:
            raise ValueError("the text has ended")
        self._messages.append(message)
        self._grown.set()
