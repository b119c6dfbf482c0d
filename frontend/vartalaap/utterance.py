"""The one way from a request to speech, under every interface."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator
from contextlib import AsyncExitStack, aclosing, contextmanager

from vartalaap.accounts.keys import Key
from vartalaap.accounts.ledger import Reservation
from vartalaap.draft import Draft, read_whole
from vartalaap.engine.client import Entry
from vartalaap.errors import ApiError, Timeout, internal_error
from vartalaap.events import Audio, End, FirstAudio, Output
from vartalaap.rendition import Rendition
from vartalaap.request import SpeechRequest
from vartalaap.service import Service
from vartalaap.text.live import LiveText
from vartalaap.text.script import Reader, Script

WALL_LIMIT_SECONDS = 120
LONGEST_TURN_SECONDS = 0.005


@contextmanager
def speaking(
    service: Service, request: SpeechRequest, key: Key, received_at: float, draft: Draft | None = None
) -> Iterator[AsyncIterator[Output]]:
    """Gives the utterance's output up to `End`, or raises an ApiError in its course.

    The work is a task of its own, at the engine's pace, so a slow reader holds no slot and uses up
    none of the time limit. Leaving the block stops it. The text is the draft's, if there is one.
    """
    utterance = _Utterance(service, request, key, draft)
    task = asyncio.create_task(utterance.run(received_at))
    try:
        yield utterance.output()
    finally:
        task.cancel()


class _Utterance:
    def __init__(self, service: Service, request: SpeechRequest, key: Key, draft: Draft | None) -> None:
        self._service = service
        self._request = request
        self._key = key
        self._draft = draft
        self._output: asyncio.Queue[Output | ApiError] = asyncio.Queue()
        self._limit = asyncio.timeout(WALL_LIMIT_SECONDS)
        self._reservation: Reservation | None = None
        self._slot = AsyncExitStack()
        self._has_slot = self._begun = False
        self._refusable_until: float | None = None

    async def output(self) -> AsyncIterator[Output]:
        item = None
        while not isinstance(item, End):
            if isinstance(item := await self._output.get(), ApiError):
                raise item
            yield item

    async def run(self, received_at: float) -> None:
        try:
            async with self._limit, self._slot:
                voice, reader = self._service.cast(self._request, self._key)
                rendition = Rendition(self._request, voice, self._service.loudness, received_at)
                with self._metered(rendition):
                    await self._speak_all(reader, rendition)
        except TimeoutError:
            self._output.put_nowait(Timeout())
        except Exception as error:
            self._output.put_nowait(error if isinstance(error, ApiError) else internal_error(error))

    @contextmanager
    def _metered(self, rendition: Rendition) -> Iterator[None]:
        """Once speech has begun the caller pays in full, unless it is we who cut it short."""
        pays = False
        try:
            yield
            pays = True
        except asyncio.CancelledError:
            pays = not (self._limit.expired() or self._service.stopping.is_set())
            raise
        except ApiError as error:
            pays = error.status < 500
            raise
        finally:
            if self._reservation and self._begun and pays:
                self._reservation.settle(self._request.request_id, self._request.voice, rendition.seconds)
            elif self._reservation:
                self._reservation.refund()

    async def _speak_all(self, reader: Reader, rendition: Rendition) -> None:
        async with aclosing(self._scripts(reader)) as scripts:
            async for script in scripts:
                if script.chunks:
                    await self._admit()
                    await self._speak(script, rendition)
                await self._emit(rendition.silence(script.silences_s[-1]))
        self._begin(rendition, None)
        await self._emit(rendition.end())

    async def _scripts(self, reader: Reader) -> AsyncGenerator[Script, None]:
        if self._draft is None:
            yield await read_whole(reader, self._request.text)
            return
        live = LiveText(reader)
        while not self._draft.finished:
            if script := await self._draft.next_passage(live):
                yield script
            elif not self._draft.finished:
                await self._wait_for(self._draft)

    async def _wait_for(self, draft: Draft) -> None:
        """A silent sender holds no slot, and the time is not ours."""
        await self._slot.aclose()
        self._has_slot = False
        now = asyncio.get_running_loop().time
        left = (self._limit.when() or 0) - now()
        self._limit.reschedule(None)
        await draft.wait()
        self._limit.reschedule(now() + left)

    async def _admit(self) -> None:
        """Sets aside the price of all the text so far, and takes a slot."""
        characters = len((self._draft or self._request).text.rstrip())
        if self._reservation is None:
            self._reservation = await self._service.ledger.reserve(self._key, characters)
        elif (more := characters - self._reservation.characters) > 0:
            self._reservation.absorb(await self._service.ledger.reserve(self._key, more))
        if not self._has_slot:
            slot = self._service.admission.slot(self._key.id, self._begun)
            self._refusable_until = await self._slot.enter_async_context(slot)
            self._has_slot = True

    def _begin(self, rendition: Rendition, whole: Script | None) -> None:
        if not self._begun:
            self._begun = True
            self._output.put_nowait(rendition.start(whole))

    async def _speak(self, script: Script, rendition: Rendition) -> None:
        passage = rendition.passage(script)

        def announce() -> None:
            self._begin(rendition, None if self._draft else script)
            self._output.put_nowait(rendition.chunk_start(passage))

        entry = Entry(None if self._begun else self._refusable_until, announce)
        async with aclosing(self._service.engine.speak(passage.order, entry)) as pieces:
            async for piece in pieces:
                await self._emit(rendition.render(passage, piece))
                # What is ready leaves before the next piece is worked on.
                await asyncio.sleep(0)

    async def _emit(self, items: Iterable[Output]) -> None:
        """The first frame leaves before the next is made, and a long break holds up nobody."""
        since = time.perf_counter()
        for item in items:
            self._output.put_nowait(item)
            is_overdue = isinstance(item, Audio) and time.perf_counter() - since > LONGEST_TURN_SECONDS
            if is_overdue or isinstance(item, FirstAudio):
                await asyncio.sleep(0)
                since = time.perf_counter()
