"""The decoupled `tts` model: Triton's side of the engine loop."""

import json
from collections.abc import Iterator
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import triton_python_backend_utils as pb
from numpy.typing import NDArray

from vartalaap_engine.contract import (
    BUFFERED_MS_PARAMETER,
    FIRST_CHUNK_PARAMETER,
    STOP_PARAMETER,
    ChunkInfo,
    Model,
    Tensors,
)
from vartalaap_engine.loop import EngineLoop
from vartalaap_engine.networks import Chunk
from vartalaap_engine.stream import SpeechStream
from vartalaap_engine.timing import Delivery
from vartalaap_engine.triton_tensors import from_triton, require_numpy_1, to_triton


class TritonPythonModel:
    def initialize(self, args: dict[str, str]) -> None:
        require_numpy_1()
        self._loop = EngineLoop()
        self._listeners: WeakValueDictionary[str, _Sender] = WeakValueDictionary()

    def execute(self, requests: list[Any]) -> None:
        for request in requests:
            listener = _Sender(request.get_response_sender())
            parameters = json.loads(request.parameters())
            if parameters.get(STOP_PARAMETER):
                if stopped := self._listeners.get(request.request_id()):
                    stopped.left = True
                listener.close(None)
                continue
            self._listeners[request.request_id()] = listener
            try:
                chunks = _chunks(from_triton(request.inputs()), parameters.get(FIRST_CHUNK_PARAMETER, 0))
                buffered_s = parameters.get(BUFFERED_MS_PARAMETER, 0) / 1000
                self._loop.add(SpeechStream(chunks, _infer, listener, buffered_s))
            except ValueError as error:
                listener.close(error)

    def finalize(self) -> None:
        self._loop.stop()


def _chunks(request: Tensors, first_number: int) -> Iterator[Chunk]:
    delivery, seed = Delivery(*request["delivery"].tolist()), int(request["seed"][0])
    # Copies, so that no stream keeps Triton's shared memory.
    ids = np.split(request["ids"].copy(), request["lengths"].cumsum()[:-1])
    rows = zip(ids, request["styles"].copy(), request["pause_seconds"], request["max_seconds"], strict=True)
    for number, (chunk_ids, style, pause, most) in enumerate(rows, first_number):
        yield Chunk(chunk_ids, style, float(pause), float(most), delivery, (seed, number))


def _infer(model: Model, inputs: Tensors) -> Tensors:
    response = pb.InferenceRequest(
        model_name=model.name,
        requested_output_names=list(model.outputs),
        inputs=to_triton({name: tensor[None] for name, tensor in inputs.items()}),
        preferred_memory=pb.PreferredMemory(pb.TRITONSERVER_MEMORY_CPU, 0),
    ).exec()
    if response.has_error():
        raise RuntimeError(f"{model.name}: {response.error().message()}")
    return {name: batch[0] for name, batch in from_triton(response.output_tensors()).items()}


class _Sender:
    def __init__(self, sender: Any) -> None:
        self._sender = sender
        self.left = False

    def send(self, audio: NDArray[np.float32], chunk: ChunkInfo, starts: NDArray[np.int32] | None) -> None:
        outputs = {"audio": audio, "chunk": np.array(chunk, np.int32)}
        if starts is not None:
            outputs["phoneme_starts"] = starts
        self._sender.send(pb.InferenceResponse(to_triton(outputs)))

    def close(self, error: Exception | None) -> None:
        response = None if error is None else pb.InferenceResponse(error=pb.TritonError(str(error)))
        self._sender.send(response, flags=pb.TRITONSERVER_RESPONSE_COMPLETE_FINAL)

    def has_left(self) -> bool:
        # The stream itself is cancelled only if the frontend dies.
        return self.left or bool(self._sender.is_cancelled())
