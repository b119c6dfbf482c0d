from dataclasses import dataclass

from vartalaap_engine.limits import MAX_ROWS
from vartalaap_engine.pace import PACES
from vartalaap_engine.scheduler import LONGEST_REST_SECONDS, Costs, Scheduler, Work

WINDOW = [Work("vocoder", 50)]
CHUNK = [Work("acoustic", 50), Work("vocoder", 50)]


@dataclass(eq=False)
class Stream:
    runs_dry_at: float | None
    work: list
    arrived_at: float = 0

    def next_work(self):
        return self.work


def scheduler_for(pace, seconds_a_call):
    costs = Costs()
    for work in CHUNK:
        costs.record([work], seconds_a_call)
    return Scheduler(PACES[pace], costs)


def pick(*streams, pace="cpu", seconds_a_call=0.2):
    scheduler = scheduler_for(pace, seconds_a_call)
    for stream in streams:
        scheduler.add(stream, now=0)
    batch = scheduler.take_batch(now=0)
    assert len(scheduler) + len(batch) == len(streams)
    return [streams.index(stream) for stream in batch]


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


def test_a_newcomer_keeps_its_place_between_its_calls():
    assert pick(Stream(None, CHUNK, arrived_at=2), Stream(None, WINDOW, arrived_at=1)) == [1]


def test_chunks_are_batched_on_a_gpu_and_never_on_a_cpu():
    newcomers = [Stream(None, CHUNK) for _ in range(100)]
    sizes = {pace: len(pick(*newcomers, pace=pace, seconds_a_call=1e-4)) for pace in PACES}
    assert sizes == {"cpu": 1, "cuda": MAX_ROWS["acoustic"]}


def test_fast_networks_keep_batching_when_they_are_behind():
    assert len(pick(*(Stream(0, WINDOW) for _ in range(100)), seconds_a_call=1e-4)) == MAX_ROWS["vocoder"]


def test_a_gpu_whose_lone_calls_were_slow_still_tries_a_batch():
    assert len(pick(*(Stream(None, CHUNK) for _ in range(100)), pace="cuda", seconds_a_call=0.05)) == 8


def test_a_cpu_spends_little_on_padding():
    streams = [Stream(3, [Work("vocoder", size)]) for size in (100, 50, 105, 200)]
    assert pick(*streams, pace="cpu", seconds_a_call=1e-4) == [0, 2]
    assert pick(*streams, pace="cuda", seconds_a_call=1e-4) == [0, 1, 2, 3]


def test_a_stream_that_is_minutes_ahead_still_hears_from_us():
    scheduler, ahead = scheduler_for("cpu", 0.2), Stream(300, WINDOW)
    scheduler.add(ahead, now=0)
    scheduler.add(Stream(LONGEST_REST_SECONDS + 2, WINDOW), now=LONGEST_REST_SECONDS)
    assert scheduler.take_batch(now=LONGEST_REST_SECONDS) == [ahead]
