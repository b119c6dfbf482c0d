"""The decoupled `tts` model: Triton's side of the engine loop."""

import json
import secrets
import time
from collections.abc import Callable, Iterator
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import triton_python_backend_utils as pb

from vartalaap_engine.bls import TritonNetworks
from vartalaap_engine.contract import (
    BUFFERED_MS_PARAMETER,
    DRAIN_PARAMETER,
    FIRST_CHUNK_PARAMETER,
    IF_ROOM_PARAMETER,
    REPORT_PARAMETER,
    STOP_PARAMETER,
    Report,
    Tensors,
)
from vartalaap_engine.loop import EngineLoop
from vartalaap_engine.networks import Chunk
from vartalaap_engine.pace import PACES
from vartalaap_engine.stream import Piece, SpeechStream
from vartalaap_engine.timing import Delivery
from vartalaap_engine.triton_tensors import from_triton, require_numpy_1, to_triton

# Asking is a trip to Triton's process, and a gRPC stream is cancelled only if its frontend dies.
ASK_IF_CANCELLED_EVERY_SECONDS = 2.0


class TritonPythonModel:
    def initialize(self, args: dict[str, str]) -> None:
        require_numpy_1()
        config = json.loads(args["model_config"])
        parameters = {name: value["string_value"] for name, value in config["parameters"].items()}
        self._pace = PACES[parameters["pace"]]
        self._loop = EngineLoop(TritonNetworks(parameters.get("device")).infer, self._pace)
        self._identity = secrets.randbits(31)
        self._fixed_slots = int(parameters["slots"]) if "slots" in parameters else None
        self._listeners: WeakValueDictionary[str, _Sender] = WeakValueDictionary()
        self._speaking: set[_Sender] = set()

    def execute(self, requests: list[Any]) -> None:
        for request in requests:
            sender = _Sender(request.get_response_sender(), self._speaking.discard)
            parameters = json.loads(request.parameters())
            if parameters.get(DRAIN_PARAMETER):
                self._fixed_slots = 0
            if parameters.get(STOP_PARAMETER):
                if stopped := self._listeners.get(request.request_id()):
                    stopped.left = True
                    self._speaking.discard(stopped)
                sender.close(None)
            elif parameters.get(REPORT_PARAMETER) or parameters.get(DRAIN_PARAMETER):
                sender.report(self._report(), last=True)
            elif not parameters.get(IF_ROOM_PARAMETER) or self._admits(sender):
                self._speak(request, parameters, sender)

    def _report(self) -> Report:
        slots = self._loop.capacity.slots if self._fixed_slots is None else self._fixed_slots
        return Report(self._identity, len(self._speaking), slots, round(1000 * self._loop.stalled_s))

    def _admits(self, sender: "_Sender") -> bool:
        report = self._report()
        sender.report(report, last=not report.has_room)
        return report.has_room

    def _speak(self, request: Any, parameters: dict[str, int], listener: "_Sender") -> None:
        self._listeners[request.request_id()] = listener
        self._speaking.add(listener)
        try:
            chunks = _chunks(from_triton(request.inputs()), parameters.get(FIRST_CHUNK_PARAMETER, 0))
            buffered_s = parameters.get(BUFFERED_MS_PARAMETER, 0) / 1000
            self._loop.add(SpeechStream(chunks, self._pace, listener, buffered_s))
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


class _Sender:
    def __init__(self, sender: Any, on_end: Callable[["_Sender"], None]) -> None:
        self._sender = sender
        self._on_end = on_end
        self._asked_at = time.monotonic()
        self.left = False

    def report(self, report: Report, last: bool) -> None:
        self._respond(pb.InferenceResponse(to_triton({"report": np.array(report, np.int32)})), last)

    def send(self, piece: Piece, last: bool) -> None:
        outputs: dict[str, Any] = {"audio": piece.audio, "chunk": np.array(piece.chunk, np.int32)}
        if piece.phoneme_starts is not None:
            outputs["phoneme_starts"] = piece.phoneme_starts
        self._respond(pb.InferenceResponse(to_triton(outputs)), last)

    def close(self, error: Exception | None) -> None:
        response = None if error is None else pb.InferenceResponse(error=pb.TritonError(str(error)))
        self._respond(response, last=True)

    def _respond(self, response: Any, last: bool) -> None:
        # First, so that whoever hears the end finds the slot free.
        if last:
            self._on_end(self)
        self._sender.send(response, flags=pb.TRITONSERVER_RESPONSE_COMPLETE_FINAL if last else 0)

    def has_left(self) -> bool:
        if self.left or time.monotonic() - self._asked_at < ASK_IF_CANCELLED_EVERY_SECONDS:
            return self.left
        self._asked_at = time.monotonic()
        return bool(self._sender.is_cancelled())
