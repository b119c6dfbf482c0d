"""The most that a network is asked to do in one call. A GPU's engines are built for this much."""

from vartalaap_engine.contract import ACOUSTIC, CONTEXT_STEPS, DURATIONS, VOCODER

MAX_ROWS = {DURATIONS.name: 32, ACOUSTIC.name: 16, VOCODER.name: 64}

# With the padding at each end.
MAX_PHONEMES = 512
# 154 s: the longest chunk in the slowest voice at the lowest speed, and some to spare.
MAX_FRAMES = 6144
# Without the context on each side.
MAX_WINDOW_STEPS = 256

# The lengths that each network's varying axis can have.
LENGTHS = {
    DURATIONS.name: range(1, MAX_PHONEMES + 1),
    ACOUSTIC.name: range(1, MAX_FRAMES + 1),
    VOCODER.name: range(2 * CONTEXT_STEPS + 1, 2 * CONTEXT_STEPS + MAX_WINDOW_STEPS + 1),
}
