from dataclasses import dataclass

from vartalaap_engine.scheduler import MAX_BATCH, Costs, Work, pick_batch

WINDOW = [Work("vocoder", 50)]
CHUNK = [Work("acoustic", 50), Work("vocoder", 50)]


@dataclass(eq=False)
class Stream:
    runs_dry_at: float | None
    work: list

    def next_work(self):
        return self.work


def pick(*streams, seconds_a_call=0.2):
    costs = Costs()
    for work in CHUNK:
        costs.record([work], seconds_a_call)
    return [streams.index(stream) for stream in pick_batch(streams, costs, now=0)]


def test_first_frames_go_before_streams_that_are_well_ahead():
    assert pick(Stream(5, WINDOW), Stream(None, CHUNK), Stream(None, CHUNK)) == [1]


def test_then_the_stream_nearest_to_running_dry():
    assert pick(Stream(5, WINDOW), Stream(2, CHUNK), Stream(3, WINDOW)) == [1]


def test_a_newcomer_waits_while_starting_it_would_stall_a_listener():
    assert pick(Stream(None, CHUNK), Stream(0.9, WINDOW)) == [1]


def test_listeners_who_could_each_wait_may_not_all_be_able_to():
    assert pick(Stream(None, CHUNK), Stream(1.5, WINDOW)) == [0]
    assert pick(Stream(None, CHUNK), *(Stream(1.5, WINDOW) for _ in range(4))) == [1]


def test_a_long_chunk_needs_more_room_than_a_short_one():
    assert pick(Stream(None, [Work("acoustic", 500), *WINDOW]), Stream(3, WINDOW)) == [1]


def test_a_batch_calls_one_network_most_urgent_first():
    assert pick(Stream(4, WINDOW), Stream(3, CHUNK), Stream(2, WINDOW), seconds_a_call=0.01) == [2, 0]


def test_a_batch_does_not_make_its_most_urgent_stream_late():
    assert pick(Stream(0.4, WINDOW), Stream(9, WINDOW), seconds_a_call=0.1) == [0]


def test_fast_networks_get_full_batches():
    assert len(pick(*(Stream(None, CHUNK) for _ in range(100)), seconds_a_call=1e-4)) == MAX_BATCH


def test_fast_networks_keep_batching_when_they_are_behind():
    assert len(pick(*(Stream(0, WINDOW) for _ in range(100)), seconds_a_call=1e-4)) == MAX_BATCH
