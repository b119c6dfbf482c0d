"""What a request can change: expression, speed and temperature."""

import math
from collections.abc import Iterator

from perf.quality import sentences
from perf.quality.panel import Panel, prosody, words_per_minute
from perf.quality.plan import Figure, Plan

USUAL = [{"speed": 0.75}, {"speed": 1.5}, {"temperature": 1}]
EXTREME = [{"speed": 0.5}, {"speed": 2}, {"temperature": 2}]
# On six Hinglish sentences, chance alone moves Whisper's errors by about as much as the target allows.
HINGLISH_SENTENCES = 15


def check_expressions(panel: Panel, plan: Plan) -> Iterator[Figure]:
    for voice in plan.named("saanvi") if plan.quick else plan.named("saanvi", "sahil"):
        script = sentences.shared(voice.language, plan.sentences_in_depth)
        neutral = panel.record(voice, script)
        styled = {style: panel.record(voice, script, style=style) for style in ("excited", "sad", "whisper")}
        usual = prosody(neutral)
        for style, sign, words in [
            ("excited", 1, "higher wider quicker"),
            ("sad", -1, "lower flatter slower"),
        ]:
            higher, wider, quicker = words.split()
            name, now = f"{voice.id} {style}", prosody(styled[style])
            pace = words_per_minute(styled[style]) / words_per_minute(neutral)
            shift = 12 * math.log2(now.median_hz / usual.median_hz)
            yield Figure(f"{name}, semitones {higher}", sign * shift, 1.5)
            yield Figure(
                f"{name}, % {wider}", sign * 100 * (now.range_semitones / usual.range_semitones - 1), 10
            )
            yield Figure(f"{name}, % {quicker}", sign * 100 * (pace - 1), 7)
        yield Figure(f"{voice.id} whisper, % voiced", 100 * prosody(styled["whisper"]).voiced_share, most=10)
        for style, takes in styled.items():
            rise = panel.error_percent(takes) - panel.error_percent(neutral)
            yield Figure(f"{voice.id} {style}, points more errors", rise, most=10)


def check_speed_and_temperature(panel: Panel, plan: Plan) -> Iterator[Figure]:
    for voice in plan.named("kiara") if plan.quick else plan.named("saanvi", "kiara", "ananya"):
        script = sentences.shared(voice.language, plan.sentences_in_depth)
        few = script[: len(script) // 2]
        if voice.language == "hi-IN":
            script = sentences.in_turn(voice.language, 0, HINGLISH_SENTENCES)
        usual = panel.error_percent(panel.record(voice, script))
        for options in USUAL:
            rise = panel.error_percent(panel.record(voice, script, **options)) - usual
            yield Figure(f"{voice.id} at {_named(options)}, points more errors", rise, most=3)
        for options in EXTREME:
            # Still speech: Whisper makes out most of it.
            errors = panel.error_percent(panel.record(voice, few, **options))
            yield Figure(f"{voice.id} at {_named(options)}, error rate, %", errors, most=50)


def _named(options: dict[str, float]) -> str:
    return ", ".join(f"{field} {value}" for field, value in options.items())
