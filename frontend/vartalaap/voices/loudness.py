"""How loud each voice is by itself, so that post-FX is at the right level from the first frame.

The catalogue's figures come with the package. Any other voice is measured once, at start-up.
"""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

import numpy as np
from rich.progress import track

from vartalaap.audio.effects import apply_effects
from vartalaap.audio.postfx import Profile, source_loudness
from vartalaap.audio.whisper import Whisperer
from vartalaap.console import console
from vartalaap.engine.client import Engine, Order
from vartalaap.files import replacing
from vartalaap.text.script import prepare
from vartalaap.voices.expressions import Expression
from vartalaap.voices.voice import Voice

PACKAGED = Path(__file__).with_name("loudness.json")

_ENGLISH = (
    "Good morning, this is about your visit. Would Thursday suit you better? "
    "We kept the papers at the front desk, so please collect them before seven."
)
_HINGLISH = (
    "सुप्रभात, यह आपकी booking के बारे में है। क्या गुरुवार ठीक रहेगा? "
    "सारे कागज़ counter पर रखे हैं, इसलिए सात बजे से पहले ले लीजिए।"
)

# LUFS under each profile, by `_fingerprint`.
Figures = dict[str, dict[str, float]]


class Loudness:
    def __init__(self, figures: Figures) -> None:
        self._figures = figures

    def of(self, voice: Voice, expression: Expression, profile: Profile) -> float:
        return self._figures[_fingerprint(voice, expression)][profile]


async def load_loudness(voices: Iterable[Voice], engine: Engine, cache: Path) -> Loudness:
    # The packaged figures are refitted whenever the model changes, which outdates the measured ones too.
    file = cache / f"loudness-{hashlib.sha256(PACKAGED.read_bytes()).hexdigest()[:8]}.json"
    measured = _read(file) if file.exists() else {}
    known = measured | _read(PACKAGED)
    if missing := [manner for manner in manners_of(voices) if _fingerprint(*manner) not in known]:
        measured |= await measure(missing, engine)
        write(file, measured)
    return Loudness(measured | known)


def manners_of(voices: Iterable[Voice]) -> list[tuple[Voice, Expression]]:
    return [(voice, voice.expression(style)) for voice in voices for style in ("", *voice.recipe.styles)]


async def measure(manners: list[tuple[Voice, Expression]], engine: Engine) -> Figures:
    figures: Figures = {}
    for voice, expression in track(manners, "Measuring loudness", console=console):
        language = voice.recipe.language
        script = prepare(_HINGLISH if language == "hi-IN" else _ENGLISH, language)
        order = Order(script.chunks, voice, expression)
        samples = np.concatenate([piece.samples async for piece in engine.speak(order)])
        samples = apply_effects([Whisperer(0)] if expression.whispered else [], samples, last=True)
        figures[_fingerprint(voice, expression)] = {
            profile: round(source_loudness(samples, profile), 2) for profile in get_args(Profile)
        }
    return figures


def write(file: Path, figures: Figures) -> None:
    with replacing(file) as partial:
        partial.write_text(json.dumps(figures, indent=1) + "\n")


def _read(file: Path) -> Figures:
    figures: Figures = json.loads(file.read_text())
    return figures


def _fingerprint(voice: Voice, expression: Expression) -> str:
    """Changes with anything that changes the sound, so that no stale figure is used."""
    sound = repr((voice.recipe.language, voice.recipe.timbre, voice.recipe.prosody, expression))
    return f"{voice.id}-{hashlib.sha256(sound.encode()).hexdigest()[:8]}"
