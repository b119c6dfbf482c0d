"""One request to `tts`, on a gRPC stream of its own that is always read to its end.

Triton 2.51 crashes if a gRPC cancellation meets a response in flight, about once in a thousand times.
So a call is stopped by a second request on its stream, and never by cancelling the stream.
"""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from grpc import RpcError
from tritonclient.grpc.aio import InferenceServerClient, InferInput, InferResult
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from vartalaap_engine.contract import STOP_PARAMETER, TTS, Tensors

# Only an engine that hangs leaves a stream open this long after its end.
LINGER_SECONDS = 60


class Call:
    def __init__(self, client: InferenceServerClient, tensors: Tensors, parameters: dict[str, int]) -> None:
        self._parameters = parameters
        # Results, or the model's own error, and then None when the stream has closed or broken.
        self.responses: asyncio.Queue[InferResult | InferenceServerException | None] = asyncio.Queue()
        self._cut_short: asyncio.Future[bool] = asyncio.Future()
        self.reading = asyncio.create_task(self._read(client, tensors))

    def end(self, cut_short: bool) -> None:
        """Does not block, so that a cancelled task can call it."""
        if not self._cut_short.done():
            self._cut_short.set_result(cut_short)
        giving_up = asyncio.get_running_loop().call_later(LINGER_SECONDS, self.reading.cancel)
        self.reading.add_done_callback(lambda _: giving_up.cancel())

    async def _requests(self, tensors: Tensors) -> AsyncIterator[dict[str, Any]]:
        inputs = [
            InferInput(name, array.shape, np_to_triton_dtype(array.dtype)).set_data_from_numpy(array)
            for name, array in tensors.items()
        ]
        request = {"model_name": TTS.name, "request_id": uuid.uuid4().hex, "inputs": inputs}
        yield request | {"parameters": self._parameters}
        if await self._cut_short:
            yield request | {"parameters": {STOP_PARAMETER: True}}

    async def _read(self, client: InferenceServerClient, tensors: Tensors) -> None:
        try:
            with suppress(RpcError):
                async for result, error in client.stream_infer(self._requests(tensors)):
                    self.responses.put_nowait(error or result)
        finally:
            self.responses.put_nowait(None)
