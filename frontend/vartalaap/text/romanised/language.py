"""Decide which stretches of a sentence are romanised Hindi and which are English."""

import math
from typing import NamedTuple

from vartalaap.text.words import Word


class Reading(NamedTuple):
    """What a word may be, before its neighbours are known."""

    # Log10 of how much likelier it is in a romanised Hindi clause than in an English one.
    evidence: float
    # What such a clause would mean by it; empty for a loan from English.
    devanagari: str = ""
    # Capitalised, and left alone where the capital does not start a clause.
    name: bool = False


NO_EVIDENCE = Reading(0.0)
LOAN = Reading(-0.5)
DEVANAGARI = Reading(-math.inf)
# The evidence of an everyday Hindi word, which the likes of `paneer` and `Sharma` never have.
TELLING = 3.8

# What it costs to change language inside a clause, and at a comma or the like.
_SWITCH, _SWITCH_AT_PAUSE = 2.2, 0.8
# Hindi clauses end in a verb, so one that ends in an English word has probably turned English.
_ENDING_IN_A_LOAN = 1.0


def has_hindi(readings: list[Reading]) -> bool:
    """Whether a sentence is worth labelling: Indian names and dishes alone leave it English."""
    evidence = [reading.evidence for reading in readings if reading is not DEVANAGARI]
    return sum(evidence) > 1.5 or max(evidence, default=0) >= TELLING


def in_hindi_clause(words: list[Word], readings: list[Reading], after_hindi: bool) -> list[bool]:
    """Label the words of one sentence."""
    evidence, switch_costs = [], []
    # A writer who has Devanagari for Hindi means English by Latin letters, unless they prove otherwise.
    cost = _SWITCH if DEVANAGARI in readings else 0.0 if after_hindi else _SWITCH_AT_PAUSE
    for word, reading in zip(words, readings, strict=True):
        ends_in_loan = (word.after or word is words[-1]) and reading.evidence < 0 and not reading.devanagari
        evidence.append(reading.evidence - _ENDING_IN_A_LOAN if ends_in_loan else reading.evidence)
        if reading is DEVANAGARI:
            switch_costs.append(0.0)
            cost = _SWITCH
        else:
            switch_costs.append(min(cost, _SWITCH_AT_PAUSE) if word.before else cost)
            cost = _SWITCH_AT_PAUSE if word.after else _SWITCH
    return _likeliest_path(evidence, switch_costs)


def _likeliest_path(evidence: list[float], switch_costs: list[float]) -> list[bool]:
    """The Viterbi algorithm from an English start; `switch_costs[i]` is paid to change just before word i.

    With two states, the lead of the best path that ends in Hindi over the other is all there is to keep.
    """
    leads = []
    lead = -math.inf
    for odds, cost in zip(evidence, switch_costs, strict=True):
        lead = odds + (cost if lead > cost else -cost if lead < -cost else lead)
        leads.append(lead)
    labels = []
    pull = 0.0
    for lead, cost in zip(reversed(leads), reversed(switch_costs), strict=True):
        hindi = lead + pull > 0
        labels.append(hindi)
        pull = cost if hindi else -cost
    return labels[::-1]
