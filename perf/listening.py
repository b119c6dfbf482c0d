"""What a listener makes of audio as it arrives."""

import time
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from perf.local_server import Api
from vartalaap_engine.contract import SAMPLE_RATE

HEAD_START_SECONDS = 0.1
# The first audible sample is the first within 40 dB of the utterance's peak.
AUDIBLE = 0.01


class Heard(NamedTuple):
    first_audible_s: float
    total_s: float
    audio_s: float
    # The least audio that the listener had left when more came. Below zero is a stall.
    least_buffer_s: float


def judge(arrivals: Iterable[tuple[float, Any]]) -> Heard:
    """`arrivals` are the seconds since the request at which each array of samples came."""
    times, pieces = zip(*arrivals, strict=True)
    level = np.abs(np.concatenate(pieces))
    silence = np.argmax(level >= AUDIBLE * level.max()) / SAMPLE_RATE
    played_out = times[0] + HEAD_START_SECONDS + np.cumsum([len(piece) for piece in pieces]) / SAMPLE_RATE
    buffers = played_out[:-1] - times[1:]
    return Heard(times[0] + silence, times[-1], len(level) / SAMPLE_RATE, buffers.min(initial=np.inf))


def listen_over_rest(api: Api, **fields: Any) -> Heard:
    started = time.perf_counter()
    with api.post(format="pcm16", **fields) as response:
        response.raise_for_status()
        arrivals = [(time.perf_counter() - started, data) for data in response.iter_content(None)]
    return judge((at, np.frombuffer(data, "<i2") / 32768) for at, data in arrivals)
