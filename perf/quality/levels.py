"""Loudness and true peak, for every voice and style under both profiles."""

from collections.abc import Iterator

from perf.judges.clip import RATE
from perf.judges.loudness import lufs, true_peak_db
from perf.quality import sentences
from perf.quality.panel import Panel, Take
from perf.quality.plan import Figure, Plan
from perf.quality.voices import all_takes

# The loudness target holds from this length on. The peak ceiling always does.
SHORTEST_SECONDS = 3


def check_levels(panel: Panel, plan: Plan) -> Iterator[Figure]:
    default: list[Take] = []
    telephony: list[Take] = []
    for voice in plan.voices:
        script = sentences.shared(voice.language, 1)
        default += all_takes(voice, panel, plan)
        telephony += panel.record(voice, script, profile="telephony")
        for style in voice.styles:
            default += panel.record(voice, script, style=style)
            telephony += panel.record(voice, script, style=style, profile="telephony")
    for profile, takes in [("default", default), ("telephony", telephony)]:
        loudness = {take: lufs(take.clip) for take in takes if len(take.clip) >= SHORTEST_SECONDS * RATE}
        furthest = max(loudness, key=lambda take: abs(loudness[take] + 16))
        name = f"{furthest.voice.id} {furthest.options.get('style', 'neutral')}"
        yield Figure(f"{profile} profile, LUFS furthest from -16 ({name})", loudness[furthest], -17, -15)
        yield Figure(
            f"{profile} profile, highest dBTP", max(true_peak_db(take.clip) for take in takes), most=-1
        )
