"""The output chain: filters, loudness, a fade-in and a true-peak limiter, on audio as it streams."""

from typing import Literal

import numpy as np

from vartalaap.audio import limiter
from vartalaap.audio.blocks import BLOCK, Blocks, Samples
from vartalaap.audio.deesser import DeEsser
from vartalaap.audio.filters import Filter, bell, high_pass, in_series
from vartalaap.audio.leveller import Leveller, effective_loudness

Profile = Literal["default", "telephony"]

RUMBLE = high_pass(60)
TELEPHONE_BAND = in_series(high_pass(300), bell(3200, q=1.2, decibels=3))
FADE_IN = np.sin(np.linspace(0, np.pi / 2, 10 * BLOCK, dtype=np.float32)).reshape(-1, BLOCK) ** 2


class OutputChain:
    """For one utterance. The output is as long as the input and in step with it, however that is cut.

    `source_lufs` is what `source_loudness` measures on typical speech of the voice, under the same profile.
    `headroom_db` keeps peaks that much lower, for a codec whose decoder raises them.
    """

    def __init__(self, profile: Profile, source_lufs: float, headroom_db: float = 0.0) -> None:
        self._stages: list[Filter | DeEsser | Leveller | _FadeIn | limiter.Limiter]
        self._stages = [*_tone(profile), Leveller(source_lufs), _FadeIn(), limiter.Limiter(headroom_db)]
        self._partial_block = np.zeros(0, dtype=np.float32)
        self._lead_in = limiter.DELAY * BLOCK
        self._owed = 0

    def process(self, samples: Samples) -> Samples:
        """All that is ready: the chain holds back less than 5 ms."""
        self._owed += len(samples)
        return self._run(samples)

    def flush(self) -> Samples:
        """The rest, at the end of the utterance."""
        return self._run(np.zeros((limiter.DELAY + 1) * BLOCK, dtype=np.float32))

    def _run(self, samples: Samples) -> Samples:
        blocks, self._partial_block = _whole_blocks(np.concatenate([self._partial_block, samples]))
        if len(blocks):
            for stage in self._stages:
                blocks = stage.process(blocks)
        ready = blocks.ravel()[self._lead_in :][: self._owed]
        self._lead_in = max(self._lead_in - blocks.size, 0)
        self._owed -= len(ready)
        return ready


def source_loudness(samples: Samples, profile: Profile) -> float:
    """In LUFS, after the profile's filters and less what the limiter will take. Silence measures -70."""
    blocks, _ = _whole_blocks(np.pad(samples, (0, BLOCK)))
    for stage in _tone(profile):
        blocks = stage.process(blocks)
    return effective_loudness(blocks)


def _tone(profile: Profile) -> list[Filter | DeEsser]:
    return [Filter(TELEPHONE_BAND), DeEsser()] if profile == "telephony" else [Filter(RUMBLE)]


def _whole_blocks(samples: Samples) -> tuple[Blocks, Samples]:
    end = len(samples) // BLOCK * BLOCK
    return samples[:end].astype(np.float32, copy=False).reshape(-1, BLOCK), samples[end:]


class _FadeIn:
    def __init__(self) -> None:
        self._rest = FADE_IN

    def process(self, blocks: Blocks) -> Blocks:
        fade, self._rest = self._rest[: len(blocks)], self._rest[len(blocks) :]
        blocks[: len(fade)] *= fade
        return blocks
