import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from vartalaap.audio.framing import Framer


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 20_000), min_size=1, max_size=8))
def test_frames_do_not_depend_on_the_windows(sizes):
    samples = np.arange(sum(sizes), dtype=np.float32)
    *windows, last = np.split(samples, np.cumsum(sizes)[:-1])
    framer = Framer()
    frames = [frame for window in windows for frame in framer.cut(window, False)] + framer.cut(last, True)
    expected = np.split(samples, range(1920, len(samples), 7680)) if len(samples) else []
    assert [frame.tolist() for frame in frames] == [frame.tolist() for frame in expected]
