"""How work is cut up and batched, which depends on where the networks run.

A pace is a setting of the repository. It never follows the load, so that a seed gives the same bytes.
"""

from dataclasses import dataclass
from typing import Literal

from vartalaap_engine.contract import ACOUSTIC
from vartalaap_engine.limits import MAX_ROWS, MAX_WINDOW_STEPS

# A chunk's last few steps join the window before them.
SHORTEST_WINDOW_STEPS = 8

Device = Literal["cpu", "cuda"]


@dataclass(frozen=True)
class Pace:
    # An utterance's windows, the last size repeating. They grow, as each pays once for its context.
    window_steps: tuple[int, ...]
    # Audio that a listener should still have when more arrives. It covers the frontend, which holds
    # back up to a wire frame, and the error in our estimates.
    reserve_seconds: float
    # A newcomer cannot get in while a batch runs, so calls are added to one only up to this cost.
    batch_seconds: float
    # What a start costs, as a multiple of its first frame: a short first window needs more at once.
    opening_cost: float
    # Rows are padded to the longest, which may be at most this many times the shortest.
    unevenness: float
    # On a CPU, chunks gain little from company, and a quantised network's scales would depend on it.
    chunks_at_once: int = 1
    # A batch may always have this many. Where rows come almost free, lone calls would never show it.
    assured_rows: int = 1

    def window(self, number: int) -> int:
        return self.window_steps[min(number, len(self.window_steps) - 1)]


_LONGEST = MAX_WINDOW_STEPS - SHORTEST_WINDOW_STEPS

PACES: dict[Device, Pace] = {
    "cpu": Pace((8, _LONGEST), reserve_seconds=0.4, batch_seconds=0.03, opening_cost=1.5, unevenness=1.1),
    # 36 steps fill the first two wire frames, which gives a whole batch of newcomers time in hand.
    "cuda": Pace(
        (36, _LONGEST),
        reserve_seconds=0.4,
        batch_seconds=0.03,
        opening_cost=1,
        unevenness=4,
        chunks_at_once=MAX_ROWS[ACOUSTIC.name],
        assured_rows=8,
    ),
}
