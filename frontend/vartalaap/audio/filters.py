"""Streaming filters. The biquads follow Robert Bristow-Johnson's Audio EQ Cookbook."""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter

from vartalaap.audio.blocks import Blocks, amplitude
from vartalaap_engine.contract import SAMPLE_RATE

FLAT_Q = math.sqrt(0.5)
# In digital silence a filter's state would decay into denormal numbers, which many CPUs crawl through.
_HUM = np.float32(1e-12)


class Response(NamedTuple):
    numerator: list[float]
    denominator: list[float]


class Filter:
    def __init__(self, response: Response) -> None:
        self._numerator, self._denominator = np.array(response)
        self._state = np.zeros(len(self._numerator) - 1)

    def process(self, blocks: Blocks) -> Blocks:
        filtered, self._state = lfilter(
            self._numerator, self._denominator, blocks.ravel() + _HUM, zi=self._state
        )
        return np.asarray(filtered, dtype=np.float32).reshape(blocks.shape)


def in_series(*responses: Response) -> Response:
    """As one filter, which takes no longer than a biquad. Doubles keep a few biquads exact enough."""
    numerator, denominator = (reduce(np.convolve, side) for side in zip(*responses, strict=True))
    return Response(list(numerator), list(denominator))


def high_pass(hertz: float, q: float = FLAT_Q) -> Response:
    cos, alpha = _angle(hertz, q)
    return Response([(1 + cos) / 2, -(1 + cos), (1 + cos) / 2], [1 + alpha, -2 * cos, 1 - alpha])


def band_pass(hertz: float, q: float) -> Response:
    cos, alpha = _angle(hertz, q)
    return Response([alpha, 0, -alpha], [1 + alpha, -2 * cos, 1 - alpha])


def bell(hertz: float, q: float, decibels: float) -> Response:
    cos, alpha = _angle(hertz, q)
    a = amplitude(decibels / 2)
    return Response([1 + alpha * a, -2 * cos, 1 - alpha * a], [1 + alpha / a, -2 * cos, 1 - alpha / a])


def high_shelf(hertz: float, q: float, decibels: float) -> Response:
    cos, alpha = _angle(hertz, q)
    a = amplitude(decibels / 2)
    slope = 2 * math.sqrt(a) * alpha
    top, bottom = a + 1 + (a - 1) * cos, a + 1 - (a - 1) * cos
    return Response(
        [a * (top + slope), -2 * a * (a - 1 + (a + 1) * cos), a * (top - slope)],
        [bottom + slope, 2 * (a - 1 - (a + 1) * cos), bottom - slope],
    )


def _angle(hertz: float, q: float) -> tuple[float, float]:
    omega = 2 * math.pi * hertz / SAMPLE_RATE
    return math.cos(omega), math.sin(omega) / (2 * q)
