"""What the soak's callers ask for, and whether two answers to one order are the same speech."""

import io
import random
from dataclasses import dataclass
from typing import Any, Literal

import av
import numpy as np
from numpy.typing import NDArray

from perf.texts import one_word_replies, sentences

Interface = Literal["rest", "whole", "openai", "socket", "live"]

# The voice whose test sentences serve for each language.
SOURCES = {"hi-IN": "saanvi", "en-IN": "ananya", "en-US": "kiara"}
# How many sentences a text has, and how often. None at all is a one-word reply.
LENGTHS = {0: 20, 1: 60, 4: 18, 16: 2}
OWN_FORMATS = ["pcm16", "wav", "opus", "mp3", "ulaw_8000", "alaw_8000", "pcm_16000", "pcm_44100"]
OPENAI_FORMATS = ["pcm", "wav", "opus", "mp3", "aac", "flac"]
# Speech is compared at its own rate, so only the coding of a sample matters.
HEADERLESS = {"pcm": "s16le", "ula": "mulaw", "ala": "alaw"}

WINDOW_SAMPLES = 4000
# Other words differ by at least their own strength, and a batch's rounding by far less, even after a codec.
MOST_DIFFERENCE = 0.5


@dataclass(frozen=True)
class Order:
    interface: Interface
    text: str
    format: str
    # All else that the request says. The seed makes the speech repeatable.
    options: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.interface}, {self.format}, {len(self.text)} characters, {self.options}"


class Menu:
    def __init__(self, voices: list[dict[str, Any]], chance: random.Random) -> None:
        self._voices = voices
        self._chance = chance
        self._sentences, self._replies = sentences(), one_word_replies()

    def draw(self) -> Order:
        pick = self._chance.choice
        voice, interface = pick(self._voices), pick(["rest", "rest", "whole", "openai", "socket", "live"])
        formats = OPENAI_FORMATS if interface == "openai" else OWN_FORMATS
        # A socket has no WAV.
        format = pick([name for name in formats if name != "wav" or interface not in ("socket", "live")])
        options = {
            "voice": voice["id"],
            "style": pick(["", "", "", *voice["styles"]]),
            "speed": pick([1, 1, 0.8, 1.3]),
            "profile": pick(["default", "telephony"]),
            "seed": self._chance.getrandbits(32),
        }
        return Order(interface, self._text(SOURCES[voice["language"]]), format, options)

    def _text(self, source: str) -> str:
        [count] = self._chance.choices(list(LENGTHS), list(LENGTHS.values()))
        if not count:
            return self._chance.choice([line.text for line in self._replies if line.voice == source])
        texts = self._chance.sample([line.text for line in self._sentences if line.voice == source], count)
        # A name and a number that no cache has seen, so that one without a limit would show.
        name = "".join(self._chance.choice("bdgklmnprstv") + self._chance.choice("aeiou") for _ in range(3))
        return f"{name.title()} {self._chance.randrange(100)}, {' '.join(texts)}"


def is_same_speech(first: bytes, second: bytes, format: str) -> bool:
    if first == second:
        return True
    ours, theirs = _samples(first, format), _samples(second, format)
    if len(ours) != len(theirs):
        return False
    strength = _strengths(ours)
    return bool(np.all(_strengths(ours - theirs) <= MOST_DIFFERENCE * strength.clip(min=strength.mean() / 4)))


def _samples(data: bytes, format: str) -> NDArray[np.float64]:
    with av.open(io.BytesIO(data), format=HEADERLESS.get(format[:3])) as container:
        frames = [frame.to_ndarray().ravel() for frame in container.decode(audio=0)]
    return np.concatenate(frames).astype(float)


def _strengths(samples: NDArray[np.float64]) -> NDArray[np.float64]:
    windows = np.pad(samples, (0, -len(samples) % WINDOW_SAMPLES)).reshape(-1, WINDOW_SAMPLES)
    return np.linalg.norm(windows, axis=1)
