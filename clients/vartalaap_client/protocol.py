"""What is asked of the server, and what it answers."""

from dataclasses import dataclass
from typing import Any, Literal, TypedDict

PCM_RATES = (8000, 16000, 22050, 24000, 44100, 48000)
NATIVE_RATE = 24000

Digits = Literal["hi", "mixed", "en"]
Profile = Literal["default", "telephony"]


class Delivery(TypedDict, total=False):
    """How a text is spoken. What is left out takes the server's default."""

    voice: str
    style: str
    speed: float
    digits: Digits
    profile: Profile
    temperature: float
    seed: int
    raw: bool
    postfx: bool


class Options(Delivery, total=False):
    output_format: str
    timestamps: bool


@dataclass(frozen=True)
class Word:
    """A word as it was written, with its times in seconds from the start of the utterance's audio."""

    text: str
    start: float
    end: float


class SpeechError(Exception):
    """`status` is the HTTP status of the server's refusal, and `None` if it gave none."""

    def __init__(self, message: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after

    @property
    def retryable(self) -> bool:
        return self.status is None or self.status >= 500


def reason_in(error: dict[str, Any]) -> str:
    return ": ".join(error[name] for name in ("error", "detail") if name in error)


def silence(sample_rate: int) -> bytes:
    """20 ms, for a turn with nothing to say, such as an emoji: to the frameworks, no audio is a fault."""
    return bytes(2 * (sample_rate // 50))
