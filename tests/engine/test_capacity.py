from types import SimpleNamespace

from vartalaap_engine.capacity import REMEMBERED_CHUNKS, Capacity


def slots_after(capacity, seconds, speech_s=4.0, rows=1, times=1):
    for _ in range(times):
        batch = [SimpleNamespace(cost_s=0, speech_s=speech_s, next_window=lambda: None) for _ in range(rows)]
        capacity.record(batch, seconds)
    return capacity.slots


def test_slots_follow_the_speed_both_ways_but_not_one_slow_chunk():
    capacity = Capacity()
    assert slots_after(capacity, 8) == 1
    assert slots_after(capacity, 0.25) == 11
    assert slots_after(capacity, 0.25, times=REMEMBERED_CHUNKS) == slots_after(capacity, 8) == 11
    assert slots_after(capacity, 1, times=REMEMBERED_CHUNKS) == 2


def test_rows_share_a_batchs_time():
    assert slots_after(Capacity(), 1, rows=4) == 11


def test_a_word_is_too_short_to_judge_by():
    assert slots_after(Capacity(), 0.001, speech_s=0.3) == 1
