"""Shares a long window among cores. The vocoder's layers are too small to share one by one."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from vartalaap_engine.contract import Tensors
from vartalaap_engine.limits import CONTEXT

# Each part pays for its own context.
SHORTEST_PART_STEPS = 32


def in_parts(vocoder: Callable[[Tensors], Tensors], threads: int) -> Callable[[Tensors], Tensors]:
    pool = ThreadPoolExecutor(threads)

    def vocode(batch: Tensors) -> Tensors:
        features = batch["features"]
        steps = features.shape[1] - CONTEXT
        count = max(1, min(threads, steps // SHORTEST_PART_STEPS))
        first, *others = (
            {**batch, "features": features[:, start : stop + CONTEXT]}
            for start, stop in pairwise(steps * part // count for part in range(count + 1))
        )
        later = pool.map(vocoder, others)
        return {"audio": np.concatenate([part["audio"] for part in (vocoder(first), *later)], axis=1)}

    return vocode
