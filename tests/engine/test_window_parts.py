import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from vartalaap_engine.contract import CONTEXT_STEPS
from vartalaap_engine.limits import CONTEXT, MAX_WINDOW_STEPS
from vartalaap_engine.window_parts import SHORTEST_PART_STEPS, in_parts


def far_reaching(batch):
    """Reads the outermost step of its context on each side."""
    steps = batch["features"][:, :, 0]
    middle = steps[:, CONTEXT_STEPS:-CONTEXT_STEPS]
    return {
        "audio": (steps[:, :-CONTEXT] - steps[:, CONTEXT:] * middle + batch["condition"]).repeat(3, axis=1)
    }


@settings(derandomize=True, deadline=None)
@given(rows=st.integers(1, 3), steps=st.integers(1, MAX_WINDOW_STEPS), threads=st.integers(1, 16))
def test_even_parts_join_into_the_whole_window(rows, steps, threads):
    random, lengths = np.random.default_rng(steps), []
    batch = {"features": random.random((rows, steps + CONTEXT, 2)), "condition": random.random((rows, 1))}

    def vocoder(part):
        lengths.append(part["features"].shape[1] - CONTEXT)
        return far_reaching(part)

    np.testing.assert_array_equal(in_parts(vocoder, threads)(batch)["audio"], far_reaching(batch)["audio"])
    assert max(lengths) - min(lengths) <= 1
    assert min(lengths) >= min(steps, SHORTEST_PART_STEPS)
    assert len(lengths) == threads or min(lengths) < 2 * SHORTEST_PART_STEPS
