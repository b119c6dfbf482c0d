"""Counts that all of a frontend's workers can see."""

import mmap
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


def row_for_each(workers: int, row: DTypeLike) -> NDArray[Any]:
    """Zeros, shared with the processes that are forked later.

    Each worker writes to its own row alone, so there is no lock for a dying one to leave held.
    """
    return np.frombuffer(mmap.mmap(-1, workers * np.dtype(row).itemsize), row)
