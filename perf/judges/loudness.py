"""ITU-R BS.1770: integrated loudness and true peak."""

import numpy as np
import pyloudnorm
import soxr

from perf.judges.clip import RATE, Clip

TRUE_PEAK_RATE = 192_000


def lufs(clip: Clip) -> float:
    return float(pyloudnorm.Meter(RATE).integrated_loudness(clip))


def true_peak_db(clip: Clip) -> float:
    return float(20 * np.log10(np.abs(soxr.resample(clip, RATE, TRUE_PEAK_RATE, "VHQ")).max()))
