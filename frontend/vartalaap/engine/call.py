"""A gRPC stream to `tts`. It carries one utterance at a time, and is always read to its end.

Triton 2.51 crashes if a gRPC cancellation meets a response in flight, about once in a thousand times.
So an utterance is stopped by a second request on its stream, and never by cancelling the stream.
"""

import asyncio
import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from grpc import RpcError
from tritonclient.grpc.aio import InferenceServerClient, InferInput, InferResult
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from vartalaap.engine.endpoint import CHANNEL_OPTIONS
from vartalaap_engine.contract import STOP_PARAMETER, TTS, Report, Tensors
from vartalaap_engine.limits import blank_inputs

# Only an engine that hangs leaves a stream open this long after its end.
LINGER_SECONDS = 60
CLOSING_SECONDS = 1
INDEX_SECONDS = 3
# Triton wants every input, even of a request for a report.
NO_TEXT = {name: rows[0] for name, rows in blank_inputs(TTS, rows=1, length=1).items()}


def report_in(result: InferResult) -> Report:
    return Report(*result.as_numpy("report").tolist())


class Call:
    def __init__(self, client: InferenceServerClient) -> None:
        # Results, or the model's own error, and then None when the stream has closed or broken.
        self.responses: asyncio.Queue[InferResult | InferenceServerException | None] = asyncio.Queue()
        self._requests: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()
        self._latest: dict[str, Any] = {}
        # Whether the latest request has had its last response. Whoever reads them says so.
        self.is_answered = True
        self.reading = asyncio.create_task(self._read(client))

    def ask(self, model: str, tensors: Tensors, parameters: dict[str, int]) -> None:
        inputs = [
            InferInput(name, array.shape, np_to_triton_dtype(array.dtype)).set_data_from_numpy(array)
            for name, array in tensors.items()
        ]
        self._latest = {"model_name": model, "request_id": uuid.uuid4().hex, "inputs": inputs}
        self._requests.put_nowait(self._latest | {"parameters": parameters})
        self.is_answered = False

    def hang_up(self) -> None:
        """Does not block, so that a cancelled task can call it."""
        if not self.is_answered:
            self._requests.put_nowait(self._latest | {"parameters": {STOP_PARAMETER: True}})
        self._requests.put_nowait(None)
        giving_up = asyncio.get_running_loop().call_later(LINGER_SECONDS, self.reading.cancel)
        self.reading.add_done_callback(lambda _: giving_up.cancel())

    async def _outgoing(self) -> AsyncIterator[dict[str, Any]]:
        while request := await self._requests.get():
            yield request

    async def _read(self, client: InferenceServerClient) -> None:
        try:
            with suppress(RpcError):
                async for result, error in client.stream_infer(self._outgoing()):
                    self.responses.put_nowait(error or result)
        finally:
            self.responses.put_nowait(None)
            self._requests.put_nowait(None)


class Connection:
    """To one address. Opening a gRPC stream costs more than a short utterance, so they are used again."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._client = InferenceServerClient(address, channel_args=CHANNEL_OPTIONS)
        self._idle: list[Call] = []
        self._reading: set[asyncio.Task[None]] = set()

    async def tts_models(self) -> list[str]:
        index = await self._client.get_model_repository_index(client_timeout=INDEX_SECONDS)
        return [TTS.name, *(model.name for model in index.models if model.name.startswith(f"{TTS.name}_"))]

    @contextmanager
    def call(self) -> Iterator[Call]:
        call = self._idle_call()
        try:
            yield call
        finally:
            if call.is_answered and call.responses.empty():
                self._idle.append(call)
            else:
                call.hang_up()

    def hang_up_idle(self) -> None:
        while self._idle:
            self._idle.pop().hang_up()

    async def aclose(self) -> None:
        self.hang_up_idle()
        if self._reading:
            await asyncio.wait(self._reading, timeout=CLOSING_SECONDS)
        await self._client.close()

    def _idle_call(self) -> Call:
        while self._idle:
            if not (call := self._idle.pop()).reading.done():
                return call
        call = Call(self._client)
        self._reading.add(call.reading)
        call.reading.add_done_callback(self._reading.discard)
        return call
