"""Between rows of unequal lengths and the padded batch that a network takes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vartalaap_engine.contract import Model, Tensors

# Triton merges only calls of equal shape, so lengths are rounded up to a multiple of this.
BUCKET = 4

# `np.stack`, or its like for tensors that stay on a GPU.
Stack = Callable[[list[Any]], Any]


def batch_of(model: Model, rows: Sequence[Tensors], stack: Stack) -> Tensors:
    batch = {}
    for name, tensor in model.inputs.items():
        column = [row[name] for row in rows]
        if isinstance(tensor.shape[0], str):
            longest = max(map(len, column))
            column = [_padded(values, longest + -longest % BUCKET) for values in column]
        batch[name] = stack(column)
    return batch


def rows_of(batch: Tensors) -> list[Tensors]:
    """They keep their padding."""
    return [dict(zip(batch, row, strict=True)) for row in zip(*batch.values(), strict=True)]


def _padded(values: NDArray[Any], length: int) -> NDArray[Any]:
    """The networks ignore padding, so the last value will do. Indexing works on every device."""
    return values if len(values) == length else values[np.minimum(np.arange(length), len(values) - 1)]
