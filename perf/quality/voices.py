"""Each voice as it is: natural, clear, and unlike the others."""

from collections.abc import Callable, Iterator
from itertools import combinations
from statistics import fmean

from perf.judges.clip import Clip
from perf.judges.prosody import at_pitch
from perf.judges.speaker import similarity
from perf.quality import sentences
from perf.quality.panel import Panel, Take
from perf.quality.plan import LEADING, Figure, Plan
from perf.quality.service import Voice

PROMISED = {"hi-IN": 21, "en-US": 18, "en-IN": 8}
MOST_ERRORS = {"hi-IN": 15, "en-US": 3, "en-IN": 5}
COMMON_PITCH_HZ = {"female": 200, "male": 120}

Similarities = dict[tuple[Voice, Voice], float]


def shared_takes(voice: Voice, panel: Panel, plan: Plan) -> list[Take]:
    return panel.record(voice, sentences.shared(voice.language, plan.sentences_each))


def own_takes(voice: Voice, panel: Panel, plan: Plan) -> list[Take]:
    """For error rates, which depend more on the sentence than on the voice."""
    if plan.quick:
        return shared_takes(voice, panel, plan)
    turn = plan.languages[voice.language].index(voice)
    return panel.record(voice, sentences.in_turn(voice.language, turn, plan.sentences_each))


def all_takes(voice: Voice, panel: Panel, plan: Plan) -> list[Take]:
    return list(dict.fromkeys(shared_takes(voice, panel, plan) + own_takes(voice, panel, plan)))


def check_counts(_: Panel, plan: Plan) -> Iterator[Figure]:
    for language, promised in PROMISED.items():
        yield Figure(
            f"{language} voices", sum(voice.language == language for voice in plan.on_offer), promised
        )


def check_naturalness(panel: Panel, plan: Plan) -> Iterator[Figure]:
    judges = [("Distill-MOS", panel.mos, 4.35, 4.1), ("DNSMOS", panel.second_opinion, 3.8, 3.5)]
    for language, voices in plan.languages.items():
        for name, judge, least_mean, floor in judges:
            scores = {voice.id: judge(all_takes(voice, panel, plan)) for voice in voices}
            lowest = min(scores, key=scores.__getitem__)
            yield Figure(f"{language} {name}, mean", fmean(scores.values()), least_mean)
            yield Figure(f"{language} {name}, lowest ({lowest})", scores[lowest], floor)
    for voice in plan.named(*LEADING):
        takes = panel.record(voice, sentences.shared(voice.language, plan.sentences_in_depth))
        yield Figure(f"{voice.id} Distill-MOS", panel.mos(takes), 4.4)


def check_clarity(panel: Panel, plan: Plan) -> Iterator[Figure]:
    for language, voices in plan.languages.items():
        takes = [take for voice in voices for take in own_takes(voice, panel, plan)]
        yield Figure(f"{language} error rate, %", panel.error_percent(takes), most=MOST_ERRORS[language])


def check_distinctness(panel: Panel, plan: Plan) -> Iterator[Figure]:
    for language, voices in plan.languages.items():
        if not (pairs := list(combinations(voices, 2))):
            continue
        alike = similarities(voices, panel, plan)
        a, b = max(pairs, key=alike.__getitem__)
        yield Figure(f"{language} similarity, highest ({a.id}, {b.id})", alike[a, b], most=0.85)
        # At one pitch, a voice that only changes another's pitch or pace is as like it as like itself.
        alike = similarities(voices, panel, plan, _at_common_pitch)
        margins = {(a, b): fmean([alike[a, a], alike[b, b]]) - alike[a, b] for a, b in pairs}
        a, b = min(pairs, key=margins.__getitem__)
        yield Figure(f"{language} at one pitch, least margin to self ({a.id}, {b.id})", margins[a, b], 0.02)


def similarities(
    voices: list[Voice], panel: Panel, plan: Plan, sound: Callable[[Take], Clip] = lambda take: take.clip
) -> Similarities:
    prints = {
        voice: [panel.speaker(sound(take)) for take in shared_takes(voice, panel, plan)] for voice in voices
    }
    return {(a, b): similarity(prints[a], prints[b]) for a in voices for b in voices}


def _at_common_pitch(take: Take) -> Clip:
    return at_pitch(take.clip, COMMON_PITCH_HZ[take.voice.gender])
