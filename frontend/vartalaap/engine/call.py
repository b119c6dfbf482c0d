"""A gRPC stream to `tts`. It carries one utterance at a time, and is always read to its end.

Triton 2.51 crashes if a gRPC cancellation meets a response in flight, about once in a thousand times.
So an utterance is stopped by a second request on its stream, and never by cancelling the stream.
"""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from grpc import RpcError
from tritonclient.grpc.aio import InferenceServerClient, InferInput, InferResult
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from vartalaap_engine.contract import STOP_PARAMETER, Tensors

# Only an engine that hangs leaves a stream open this long after its end.
LINGER_SECONDS = 60


class Call:
    def __init__(self, client: InferenceServerClient) -> None:
        # Results, or the model's own error, and then None when the stream has closed or broken.
        self.responses: asyncio.Queue[InferResult | InferenceServerException | None] = asyncio.Queue()
        self._requests: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()
        self._latest: dict[str, Any] = {}
        self.reading = asyncio.create_task(self._read(client))

    def ask(self, model: str, tensors: Tensors, parameters: dict[str, int]) -> None:
        inputs = [
            InferInput(name, array.shape, np_to_triton_dtype(array.dtype)).set_data_from_numpy(array)
            for name, array in tensors.items()
        ]
        self._latest = {"model_name": model, "request_id": uuid.uuid4().hex, "inputs": inputs}
        self._requests.put_nowait(self._latest | {"parameters": parameters})

    def hang_up(self, cut_short: bool) -> None:
        """Does not block, so that a cancelled task can call it."""
        if cut_short:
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
