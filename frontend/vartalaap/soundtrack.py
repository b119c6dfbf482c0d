"""One utterance's samples on their way to the wire: through the effects, into frames, and encoded."""

import time
from collections.abc import Iterator

import numpy as np

from vartalaap.audio.blocks import Samples
from vartalaap.audio.effects import Effect, apply_effects
from vartalaap.audio.encoders import Encoding, encoder_for
from vartalaap.audio.framing import Framer
from vartalaap.audio.postfx import OutputChain, Profile
from vartalaap.audio.whisper import Whisperer
from vartalaap.engine.client import Order
from vartalaap.events import Audio, Header
from vartalaap.voices.loudness import Loudness
from vartalaap_engine.contract import SAMPLE_RATE


class Soundtrack:
    def __init__(self, encoding: Encoding, profile: Profile | None, order: Order, loudness: Loudness) -> None:
        self._encoder = encoder_for(encoding)
        self._effects: list[Effect] = []
        if order.expression.whispered:
            self._effects.append(Whisperer(order.seed if order.temperature else 0))
        if profile:
            lufs = loudness.of(order.voice, order.expression, profile)
            self._effects.append(OutputChain(profile, lufs, self._encoder.headroom_db))
        self._framer = Framer()
        self._taken = self._given = 0
        self._plays_until = 0.0
        self._finished = False

    @property
    def seconds(self) -> float:
        return self._given / SAMPLE_RATE

    def buffered_seconds(self) -> float:
        """What a listener who plays it as it comes has yet to hear."""
        return max(self._plays_until - time.perf_counter(), 0)

    def moment(self, samples_ahead: int) -> float:
        """When a sample that is yet to be added will be heard, in seconds from the start."""
        return round((self._taken + samples_ahead) / SAMPLE_RATE + self._encoder.delay_s, 3)

    def add(self, samples: Samples, ends_chunk: bool, last: bool = False) -> Iterator[Header | Audio]:
        self._taken += len(samples)
        self._plays_until = time.perf_counter() + self.buffered_seconds() + len(samples) / SAMPLE_RATE
        for frame in self._framer.cut(apply_effects(self._effects, samples, last), ends_chunk):
            if not self._given:
                yield Header(self._encoder.header(), self._encoder.content_type)
            self._given += len(frame)
            yield Audio(self._encoder.encode(frame), len(frame))
        self._finished = last
        if last and (ending := self._encoder.finish()):
            yield Audio(ending, samples=0)

    def finish(self) -> Iterator[Header | Audio]:
        """For when the last samples were not known to be the last."""
        if self._taken and not self._finished:
            yield from self.add(np.zeros(0, np.float32), ends_chunk=True, last=True)
