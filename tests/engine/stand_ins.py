"""Networks that take no time."""

import numpy as np

from vartalaap_engine.contract import ACOUSTIC, CONTEXT_STEPS, DURATIONS, STEP_SAMPLES


def counting_networks(model, inputs):
    """Every sample is the number of its step, and every step is speech."""
    if model is DURATIONS:
        return {"encodings": np.zeros((len(inputs["ids"]), 1)), "durations": np.full(len(inputs["ids"]), 2.0)}
    if model is ACOUSTIC:
        steps = np.arange(2 * len(inputs["encodings"]), dtype=np.float32)
        return {"features": steps[:, None], "condition": np.zeros(1), "levels": np.zeros_like(steps)}
    return {"audio": inputs["features"][CONTEXT_STEPS:-CONTEXT_STEPS, 0].repeat(STEP_SAMPLES)}
