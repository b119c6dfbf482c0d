"""Streaming effects, one after another."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from vartalaap.audio.blocks import Samples


class Effect(Protocol):
    def process(self, samples: Samples) -> Samples: ...

    def flush(self) -> Samples: ...


def apply_effects(effects: Sequence[Effect], samples: Samples, last: bool) -> Samples:
    for effect in effects:
        samples = effect.process(samples)
        if last:
            samples = np.concatenate([samples, effect.flush()])
    return samples
