"""The engine loop over stand-in networks, to force batches, faults and departures at exact moments."""

import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest

from tests.engine.stand_ins import Order, counting_networks
from vartalaap_engine.contract import CONTEXT_STEPS, FRAME_CAP_ERROR, STEP_SAMPLES
from vartalaap_engine.limits import MAX_ROWS, MAX_WINDOW_STEPS
from vartalaap_engine.loop import MOST_FAILURES, EngineLoop
from vartalaap_engine.pace import PACES
from vartalaap_engine.stream import SpeechStream


@contextmanager
def engine(orders, pace, networks=counting_networks):
    """All the orders have arrived before the first call ends. Gives the calls made."""
    calls, arrived = [], threading.Event()

    def infer(model, rows):
        arrived.wait()
        calls.append((model, rows))
        return networks(model, rows)

    loop = EngineLoop(infer, PACES[pace])
    for order in orders:
        loop.add(SpeechStream(order.chunks, PACES[pace], order))
    arrived.set()
    try:
        yield calls
    finally:
        loop.stop()


def speak(*orders, pace="cuda", networks=counting_networks):
    with engine(orders, pace, networks) as calls:
        assert all(order.ended.wait(30) for order in orders)
    return calls


@pytest.mark.parametrize("pace", PACES)
def test_every_step_of_every_stream_is_sent_once_in_order_and_to_its_own_listener(pace):
    lengths = [[1], [3, 40], [37, 2, 101], [510], [62], [39], [41]] * 3
    orders = [Order(chunks, style=10_000 * number) for number, chunks in enumerate(lengths)]
    speak(*orders, pace=pace)
    for order in orders:
        assert order.endings == [None]
        numbers = [piece.chunk.number for piece in order.pieces]
        assert numbers == sorted(numbers)
        for number, chunk in enumerate(order.chunks):
            first, *rest = pieces = [piece for piece in order.pieces if piece.chunk.number == number]
            audio, speech = np.concatenate([piece.audio for piece in pieces]), first.chunk.speech_samples
            assert len(audio) == first.chunk.samples > speech
            assert (audio[:speech:STEP_SAMPLES] - chunk.style).tolist() == list(
                range(4 * (len(chunk.ids) + 2))
            )
            assert not audio[speech:].any()
            assert len(first.phoneme_starts) == len(chunk.ids) + 1
            assert all(piece.phoneme_starts is None for piece in rest)


@pytest.mark.parametrize("pace", PACES)
def test_windows_do_not_depend_on_the_load(pace):
    alone, crowd = Order([200, 30]), [Order([200, 30]) for _ in range(20)]
    speak(alone, pace=pace)
    speak(*crowd, pace=pace)
    assert len({tuple(len(piece.audio) for piece in order.pieces) for order in [alone, *crowd]}) == 1


def test_a_gpu_gets_batches_within_what_its_engines_are_built_for():
    calls = speak(*(Order([length]) for length in range(1, 511, 3)))
    for model, rows in calls:
        assert len(rows) <= MAX_ROWS[model.name]
        assert all(len(row.get("features", ())) <= MAX_WINDOW_STEPS + 2 * CONTEXT_STEPS for row in rows)
    assert {model.name for model, rows in calls if len(rows) >= 8} == set(MAX_ROWS)


@pytest.mark.parametrize("windows", [0, 1, 3])
def test_a_stream_whose_listener_left_stops_at_the_next_window(windows):
    speak(order := Order([200, 200], leaves_after=windows))
    assert order.endings == [None] and len(order.pieces) == windows


def test_a_chunk_over_its_budget_ends_its_own_stream_and_not_its_batch():
    first, before, over, after = orders = [
        Order([20]),
        Order([20]),
        Order([20], max_seconds=0.1),
        Order([20]),
    ]
    speak(*orders)
    assert over.endings == [FRAME_CAP_ERROR] and not over.pieces
    assert first.endings == before.endings == after.endings == [None] and after.pieces


def test_a_call_that_fails_ends_its_streams_and_no_other():
    def choosy(model, rows):
        if any(row.get("style") == 1 for row in rows):
            raise RuntimeError("out of order")
        return counting_networks(model, rows)

    speak(failing := Order([20], style=1), other := Order([20]), pace="cpu", networks=choosy)
    assert failing.endings == ["out of order"]
    assert other.endings == [None] and other.pieces


def test_a_loop_whose_every_call_fails_is_stalled_until_it_makes_audio():
    def choosy(model, rows):
        if rows[0].get("style") == 1:
            raise RuntimeError("out of order")
        return counting_networks(model, rows)

    loop, stalls = EngineLoop(choosy, PACES["cpu"]), []
    for style in [1] * MOST_FAILURES + [0]:
        order = Order([20], style)
        loop.add(SpeechStream(order.chunks, PACES["cpu"], order))
        assert order.ended.wait(30)
        time.sleep(0.2)
        stalls.append(loop.stalled_s > 0.1)
    loop.stop()
    assert stalls == [False] * (MOST_FAILURES - 1) + [True, False]


def test_stopping_tells_every_stream():
    with engine(orders := [Order([500] * 200) for _ in range(3)], "cpu"):
        pass
    assert [order.endings for order in orders] == [["the engine is stopping"]] * 3
