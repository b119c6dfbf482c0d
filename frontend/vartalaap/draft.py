"""A text on its way to being read: whole, or as a language model writes it."""

import asyncio
from array import array
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from vartalaap.errors import ApiError
from vartalaap.request import MAX_CHARACTERS, check_length
from vartalaap.text.live import LiveText
from vartalaap.text.script import Reader, Script
from vartalaap.threads import on_thread

# Longer texts are read on a thread, so that they hold up nobody's frames.
INLINE_CHARACTERS = 300

T = TypeVar("T")


async def read_whole(reader: Reader, text: str, key_id: str) -> Script:
    return await _read(partial(reader.read, text), len(text), key_id)


async def _read(work: Callable[[], T], characters: int, key_id: str) -> T:
    return work() if characters <= INLINE_CHARACTERS else await on_thread(key_id, work)


class Draft:
    """The socket writes to it, and the utterance reads from it when its turn comes."""

    def __init__(self, idle_seconds: float) -> None:
        self.text = ""
        self.finished = False
        self._idle_seconds = idle_seconds
        self._half_character = ""
        self._flushes = array("H")
        self._ended = False
        self._error: ApiError | None = None
        self._changed = asyncio.Event()

    def append(self, piece: object) -> None:
        try:
            text = (self.text + self._whole_characters(piece)).lstrip()
            check_length(text.rstrip())
            # Spaces past the limit count only if more follows, and then one is enough to tell.
            self.text = text[: MAX_CHARACTERS + 1]
        except ApiError as error:
            self._error = self._error or error.bare()
        self._changed.set()

    def flush(self) -> None:
        if not self._flushes or self._flushes[-1] < len(self.text):
            self._flushes.append(len(self.text))
        self._changed.set()

    def end(self) -> None:
        self._ended = True
        self._changed.set()

    async def next_passage(self, live: LiveText, key_id: str) -> Script | None:
        """None if there is nothing to say yet, or, once `finished`, no more."""
        while not self.finished:
            self._changed.clear()
            if self._error:
                raise self._error
            flushed, ended = bool(self._flushes), self._ended
            text = self.text[: self._flushes[0]] if flushed else self.text
            unspoken = len(text) - live.spoken_to
            if script := await _read(partial(live.safe_passage, text), unspoken, key_id):
                return script
            if flushed:
                self._flushes.pop(0)
            elif ended:
                self.finished = True
            else:
                break
            if script := await _read(partial(live.rest, text, self.finished), unspoken, key_id):
                return script
        return None

    async def wait(self) -> None:
        """For the next message."""
        try:
            async with asyncio.timeout(self._idle_seconds):
                await self._changed.wait()
        except TimeoutError:
            raise ApiError(408, f"no append, flush or end for {self._idle_seconds} s") from None

    def _whole_characters(self, piece: object) -> str:
        """JavaScript can cut a string between the two halves of an emoji."""
        if not isinstance(piece, str):
            raise ApiError(400, "text: must be a string")
        piece, self._half_character = self._half_character + piece, ""
        if "\ud800" <= piece[-1:] <= "\udbff":
            piece, self._half_character = piece[:-1], piece[-1]
        try:
            return piece.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            raise ApiError(400, "text: has a lone surrogate") from None
