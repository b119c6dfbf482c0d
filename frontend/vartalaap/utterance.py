"""The one way from a request to speech, under every interface."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Iterable, Iterator
from contextlib import AsyncExitStack, ExitStack, aclosing, contextmanager

from vartalaap.accounts.keys import Key
from vartalaap.accounts.ledger import Reservation
from vartalaap.backlog import Backlog
from vartalaap.draft import Draft, read_whole
from vartalaap.engine.client import Entry
from vartalaap.errors import ApiError, Timeout, WorkerGone, internal_error
from vartalaap.events import Audio, End, FirstAudio, Output
from vartalaap.rendition import Passage, Rendition
from vartalaap.report import Report
from vartalaap.request import SpeechRequest
from vartalaap.service import Service
from vartalaap.text.live import LiveText
from vartalaap.text.script import Script

WALL_LIMIT_SECONDS = 120
LONGEST_TURN_SECONDS = 0.005


@contextmanager
def speaking(
    service: Service, request: SpeechRequest, key: Key, report: Report, draft: Draft | None = None
) -> Iterator[AsyncIterator[Output]]:
    """Gives the utterance's output up to `End`, or raises an ApiError in its course.

    The work is a task of its own, which runs ahead of the reader until the backlog is full. Leaving the
    block stops it. The text is the draft's, if there is one.
    """
    with service.quotas.streams.one(key), service.quotas.memory(key) as holding:
        holding.check()
        utterance = _Utterance(service, request, key, report, draft, Backlog(holding))
        try:
            yield utterance.output()
        finally:
            utterance.task.cancel()
            utterance.close_account(pays=not service.stopping.is_set())


class _Utterance:
    def __init__(
        self,
        service: Service,
        request: SpeechRequest,
        key: Key,
        report: Report,
        draft: Draft | None,
        backlog: Backlog,
    ) -> None:
        self._service = service
        self._request = request
        self._key = key
        self._report = report
        self._draft = draft
        self._backlog = backlog
        voice, self._reader = service.cast(request, key)
        report.voice, report.characters = voice.id, len(request.text)
        self._rendition = Rendition(request, voice, service.loudness, report.received_at)
        self._limit = asyncio.timeout(WALL_LIMIT_SECONDS)
        self._reservation: Reservation | None = None
        self._arrival, self._slot = ExitStack(), AsyncExitStack()
        self._has_slot = self._begun = False
        self._refusable_until: float | None = None
        self.task = asyncio.create_task(self._run())

    async def output(self) -> AsyncIterator[Output]:
        while not isinstance(item := await self._backlog.take(), End):
            yield item
        # No caller hears of an end that is not in the usage log.
        if self._reservation:
            self.close_account(pays=True)
            await self._reservation.confirm()
        yield item

    async def _run(self) -> None:
        try:
            async with self._limit, self._slot:
                with self._arrival:
                    await self._speak_all()
        except TimeoutError:
            self._fail(Timeout())
        except ApiError as error:
            self._fail(error)
        except Exception as error:
            self._fail(internal_error(error, self._request.request_id))

    def close_account(self, pays: bool) -> None:
        """Once speech has begun the caller pays in full, unless we cut it short. The first call counts."""
        if self._reservation and self._begun and pays:
            self._reservation.settle(self._request.request_id, self._request.voice, self._rendition.seconds)
        elif self._reservation:
            self._reservation.refund()

    def _fail(self, error: ApiError) -> None:
        self.close_account(pays=error.status < 500)
        self._backlog.put(error.bare())

    def _give_up(self) -> None:
        self.task.cancel()
        self._fail(WorkerGone())

    async def _speak_all(self) -> None:
        async with aclosing(self._scripts()) as scripts:
            async for script in scripts:
                for passage in self._rendition.passages(script):
                    if self._backlog.is_full:
                        await self._wait_for_client(self._backlog.room())
                    await self._admit()
                    await self._speak(passage, script)
                await self._emit(self._rendition.silence(script.silences_s[-1]))
        self._begin(None)
        if self._reservation:
            # No error may queue behind the end. From here `confirm` finds a lost database.
            self._reservation.on_lost = None
        await self._emit(self._rendition.end())

    async def _scripts(self) -> AsyncGenerator[Script, None]:
        if self._draft is None:
            self._arrival.enter_context(self._service.admission.arriving(self._key.id))
            yield await read_whole(self._reader, self._request.text, self._key.id)
            return
        live = LiveText(self._reader)
        while not self._draft.finished:
            if script := await self._draft.next_passage(live, self._key.id):
                yield script
            elif not self._draft.finished:
                await self._wait_for_client(self._draft.wait())

    async def _wait_for_client(self, client: Awaitable[None]) -> None:
        """A silent sender or a slow reader holds no slot, and the time is not ours."""
        await self._slot.aclose()
        self._has_slot = False
        now = asyncio.get_running_loop().time
        left = (self._limit.when() or 0) - now()
        self._limit.reschedule(None)
        await client
        self._limit.reschedule(now() + left)
        self._report.waited_for_client()

    async def _admit(self) -> None:
        """Sets aside the price of all the text so far, and takes a slot."""
        self._report.characters = characters = len((self._draft or self._request).text.rstrip())
        if self._reservation is None:
            self._reservation = await self._service.ledger.reserve(self._key, characters)
            self._reservation.on_lost = self._give_up
        elif (more := characters - self._reservation.characters) > 0:
            self._reservation.absorb(await self._service.ledger.reserve(self._key, more))
        if not self._has_slot:
            slot = self._service.admission.slot(self._key.id, self._begun)
            with self._report.queueing():
                self._refusable_until = await self._slot.enter_async_context(slot)
            self._slot.enter_context(self._service.metrics.one_more("streams"))
            self._has_slot = True
            self._arrival.close()

    def _begin(self, whole: Script | None) -> None:
        if not self._begun:
            self._begun = True
            self._backlog.put(self._rendition.start(whole))

    async def _speak(self, passage: Passage, script: Script) -> None:
        def announce() -> None:
            self._begin(None if self._draft else script)
            self._backlog.put(self._rendition.chunk_start(passage))

        entry = Entry(None if self._begun else self._refusable_until, announce)
        async with aclosing(self._service.engine.speak(self._rendition.order(passage), entry)) as pieces:
            async for piece in pieces:
                await self._emit(self._rendition.render(passage, piece))
                # What is ready leaves before the next piece is worked on.
                await asyncio.sleep(0)

    async def _emit(self, items: Iterable[Output]) -> None:
        """The first frame leaves before the next is made, and a long break holds up nobody."""
        since = time.perf_counter()
        for item in items:
            self._backlog.put(item)
            if isinstance(item, Audio):
                self._report.made(item.samples)
            is_overdue = isinstance(item, Audio) and time.perf_counter() - since > LONGEST_TURN_SECONDS
            if is_overdue or isinstance(item, FirstAudio):
                await asyncio.sleep(0)
                since = time.perf_counter()
