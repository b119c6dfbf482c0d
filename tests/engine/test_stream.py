"""When a stream's first piece leaves, given what the next will cost."""

import time

import pytest

from tests.engine.stand_ins import Order, counting_networks
from vartalaap_engine.contract import VOCODER
from vartalaap_engine.networks import compose, vocode
from vartalaap_engine.pace import PACES
from vartalaap_engine.scheduler import Costs, Work
from vartalaap_engine.stream import LONGEST_HOLD_SECONDS, SpeechStream


def begun(seconds_a_step, buffered_s=0):
    order, costs = Order([100]), Costs()
    costs.record([Work(VOCODER.name, 1)], seconds_a_step)
    stream = SpeechStream(order.chunks, PACES["slow"], order, buffered_s)
    stream.begin_chunk(*compose(counting_networks, order.chunks))

    def send_next():
        window = stream.next_window()
        stream.send_window(*window, *vocode(counting_networks, [window]), costs)

    return order, stream, send_next


@pytest.mark.parametrize(("seconds_a_step", "buffered_s"), [(0.003, 0), (0.01, 2)])
def test_it_leaves_at_once_if_the_next_will_be_in_time_or_the_listener_has_begun(seconds_a_step, buffered_s):
    order, _, send_next = begun(seconds_a_step, buffered_s)
    send_next()
    assert len(order.pieces) == 1


def test_on_slow_cores_it_is_held_until_the_listener_could_wait_for_the_next():
    order, stream, send_next = begun(seconds_a_step=0.01)
    started = time.monotonic()
    send_next()
    next_seconds = 0.01 * stream.next_work()[0].size
    assert stream.runs_dry_at > started + next_seconds
    send_next()
    assert time.monotonic() > started + next_seconds - 0.2
    assert [piece.audio[0] for piece in order.pieces] == [0, PACES["slow"].window(0)]


def test_it_is_not_held_for_long_and_comes_before_an_error():
    order, stream, send_next = begun(seconds_a_step=100)
    send_next()
    assert stream.runs_dry_at < time.monotonic() + LONGEST_HOLD_SECONDS + 0.2
    stream.close(RuntimeError("out of order"))
    assert len(order.pieces) == 1 and order.endings == ["out of order"]
