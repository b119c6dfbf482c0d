"""Networks that take no time."""

import numpy as np

from vartalaap_engine.batching import batch_of, rows_of
from vartalaap_engine.contract import ACOUSTIC, CONTEXT_STEPS, DURATIONS, STEP_SAMPLES


def counting_networks(model, rows):
    """Every step is speech, and every sample is the number of its step plus the style's first value."""
    batch = batch_of(model, rows, np.stack)
    if model is DURATIONS:
        shape = batch["ids"].shape
        return rows_of({"encodings": np.zeros((*shape, 1)), "durations": np.full(shape, 2.0)})
    if model is ACOUSTIC:
        steps = np.arange(2 * batch["encodings"].shape[1], dtype=np.float32) + batch["style"][:, :1]
        return rows_of({"features": steps[..., None], "condition": batch["style"], "levels": 0 * steps})
    return rows_of(
        {"audio": batch["features"][:, CONTEXT_STEPS:-CONTEXT_STEPS, 0].repeat(STEP_SAMPLES, axis=1)}
    )
