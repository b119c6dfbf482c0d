"""How each expression departs from a voice's own way of speaking."""

import msgspec


class Expression(msgspec.Struct, frozen=True):
    # Added to the predicted pitch.
    semitones: float = 0.0
    # Multiplies the log pitch's deviation from its mean over the chunk.
    pitch_range: float = 1.0
    # Multiplies the caller's speed.
    pace: float = 1.0
    # The engine's output goes through `audio.whisper`.
    whispered: bool = False


NEUTRAL = Expression()

EXPRESSIONS = {
    "excited": Expression(semitones=2.2, pitch_range=1.35, pace=1.11),
    "sad": Expression(semitones=-2.2, pitch_range=0.6, pace=0.88),
    "whisper": Expression(pace=0.95, whispered=True),
}
