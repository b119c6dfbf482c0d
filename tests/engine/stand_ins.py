"""Networks that take no time, and a listener that keeps all it is sent."""

import threading

import numpy as np

from vartalaap_engine.batching import batch_of, rows_of
from vartalaap_engine.contract import ACOUSTIC, CONTEXT_STEPS, DURATIONS, STEP_SAMPLES
from vartalaap_engine.networks import Chunk
from vartalaap_engine.timing import Delivery


class Order:
    """A stream's chunks, and its listener."""

    def __init__(self, lengths, style=0, max_seconds=99, leaves_after=None):
        style = np.array([style], np.float32)
        self.chunks = [
            Chunk(np.full(n, 50, np.int32), style, 0.5, max_seconds, Delivery(), (0, 0)) for n in lengths
        ]
        self.leaves_after = leaves_after
        self.pieces, self.endings, self.ended = [], [], threading.Event()

    def send(self, piece, last):
        self.pieces.append(piece)
        if last:
            self.close(None)

    def close(self, error):
        self.endings.append(error and str(error))
        self.ended.set()

    def has_left(self):
        return len(self.pieces) == self.leaves_after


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
