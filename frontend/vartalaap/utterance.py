"""The one way from a request to speech, under every interface."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import aclosing, contextmanager

from vartalaap.accounts.keys import Key
from vartalaap.accounts.ledger import Reservation
from vartalaap.engine.client import Order
from vartalaap.errors import ApiError, Timeout, internal_error
from vartalaap.events import End, Output
from vartalaap.rendition import Rendition
from vartalaap.request import SpeechRequest
from vartalaap.service import Service

WALL_LIMIT_SECONDS = 120


@contextmanager
def speaking(
    service: Service, request: SpeechRequest, key: Key, received_at: float
) -> Iterator[AsyncIterator[Output]]:
    """Gives the utterance's output up to `End`, or raises an ApiError in its course.

    The work is a task of its own, at the engine's pace, so a slow reader holds no slot and uses up
    none of the time limit. Leaving the block stops it.
    """
    utterance = _Utterance(service, request, key, received_at)
    task = asyncio.create_task(utterance.run())
    try:
        yield utterance.output()
    finally:
        task.cancel()


class _Utterance:
    def __init__(self, service: Service, request: SpeechRequest, key: Key, received_at: float) -> None:
        self._service = service
        self._request = request
        self._key = key
        self._received_at = received_at
        self._output: asyncio.Queue[Output | ApiError] = asyncio.Queue()
        self._limit = asyncio.timeout(WALL_LIMIT_SECONDS)

    async def output(self) -> AsyncIterator[Output]:
        item = None
        while not isinstance(item, End):
            if isinstance(item := await self._output.get(), ApiError):
                raise item
            yield item

    async def run(self) -> None:
        try:
            async with self._limit:
                await self._admit_and_speak()
        except TimeoutError:
            self._emit([Timeout()])
        except Exception as error:
            self._emit([error if isinstance(error, ApiError) else internal_error(error)])

    async def _admit_and_speak(self) -> None:
        service, request = self._service, self._request
        voice, script = await service.read(request, self._key)
        seed = secrets.randbits(64) if request.seed is None else request.seed % 2**64
        order = Order(
            script.chunks, voice, voice.expression(request.style), request.speed, request.temperature, seed
        )
        reservation = await service.ledger.reserve(self._key, len(request.text))
        try:
            async with service.admission.slot():
                await self._speak(order, script.normalized, reservation)
        finally:
            # It has no effect once the reservation is settled.
            reservation.refund()

    async def _speak(self, order: Order, normalized: str, reservation: Reservation) -> None:
        rendition = Rendition(self._request, order, self._service.loudness, self._received_at)

        def charge() -> None:
            reservation.settle(self._request.request_id, order.voice.id, rendition.seconds)

        self._emit(rendition.begin(normalized))
        try:
            async with aclosing(self._service.engine.speak(order)) as pieces:
                async for piece in pieces:
                    self._emit(rendition.render(piece))
        except asyncio.CancelledError:
            # A caller who leaves pays in full. What we cut short ourselves costs nothing.
            if not (self._limit.expired() or self._service.stopping.is_set()):
                charge()
            raise
        charge()
        self._service.admission.learn(rendition.times_real_time())

    def _emit(self, items: Iterable[Output | ApiError]) -> None:
        for item in items:
            self._output.put_nowait(item)
