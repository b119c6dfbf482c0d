"""DNSMOS P.808: a second predictor of quality, from 1 to 5, that the voice search never sees."""

import numpy as np
from speechmos import dnsmos

from perf.judges.clip import NETWORK_RATE, Clip, for_network

# DNSMOS hears 9.01 s at a time, and repeats a shorter clip to fill them.
WINDOW = int(dnsmos.INPUT_LENGTH * NETWORK_RATE)


def second_opinion(clip: Clip) -> float:
    """The score of the clip's first 9 s."""
    window = np.resize(for_network(clip).clip(-1, 1), WINDOW)
    return float(dnsmos.run(window, NETWORK_RATE)["p808_mos"])
