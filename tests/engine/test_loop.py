"""The engine loop over stand-in networks, to force faults and departures at exact moments."""

import threading

import numpy as np
import pytest

from tests.engine.stand_ins import counting_networks
from vartalaap_engine.contract import STEP_SAMPLES
from vartalaap_engine.loop import EngineLoop
from vartalaap_engine.networks import Chunk
from vartalaap_engine.stream import SpeechStream
from vartalaap_engine.timing import Delivery


class Listener:
    def __init__(self, leaves_after=None):
        self.pieces, self.closings, self.closed = [], [], threading.Event()
        self.leaves_after = leaves_after

    def send(self, audio, chunk, starts):
        self.pieces.append((audio, chunk))

    def close(self, error):
        self.closings.append(error)
        self.closed.set()

    def has_left(self):
        return len(self.pieces) == self.leaves_after


@pytest.fixture
def speak():
    loop = EngineLoop()

    def speak(listener, lengths, infer=counting_networks):
        chunks = [
            Chunk(np.full(length, 50, np.int32), np.zeros(1), 0.5, 99, Delivery(), (0, 0))
            for length in lengths
        ]
        loop.add(SpeechStream(chunks, infer, listener))
        return listener

    yield speak
    loop.stop()


def test_every_step_of_every_stream_is_sent_once_and_in_order(speak):
    orders = [[1], [3, 40], [37, 2, 101], [510]]
    for listener, lengths in [(speak(Listener(), lengths), lengths) for lengths in orders]:
        assert listener.closed.wait(10) and listener.closings == [None]
        assert [chunk.number for _, chunk in listener.pieces] == sorted(
            chunk.number for _, chunk in listener.pieces
        )
        for number, length in enumerate(lengths):
            pieces, (chunk, *_) = zip(
                *(piece for piece in listener.pieces if piece[1].number == number), strict=True
            )
            audio = np.concatenate(pieces)
            assert len(audio) == chunk.samples > chunk.speech_samples
            assert audio[: chunk.speech_samples : STEP_SAMPLES].tolist() == list(range(4 * (length + 2)))
            assert not audio[chunk.speech_samples :].any()


@pytest.mark.parametrize("windows", [0, 1, 3])
def test_a_stream_whose_listener_left_stops_at_the_next_window(speak, windows):
    listener = speak(Listener(leaves_after=windows), [200, 200])
    assert listener.closed.wait(10) and listener.closings == [None]
    assert len(listener.pieces) == windows


def test_a_failure_ends_one_stream_and_no_other(speak):
    def broken(model, inputs):
        raise RuntimeError("out of order")

    failing, other = speak(Listener(), [20], broken), speak(Listener(), [20])
    assert failing.closed.wait(10) and other.closed.wait(10)
    assert [str(error) for error in failing.closings] == ["out of order"]
    assert other.closings == [None] and other.pieces
