"""Has the service speak and the judges listen. Nothing is spoken or judged twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import Any

from perf.judges.clip import RATE, Clip
from perf.judges.errors import error_rate
from perf.judges.naturalness import Naturalness
from perf.judges.prosody import Prosody, measure_prosody
from perf.judges.second_opinion import second_opinion
from perf.judges.speaker import SpeakerEncoder
from perf.judges.transcriber import Transcriber
from perf.quality.sentences import Sentence
from perf.quality.service import Service, Voice


@dataclass(eq=False)
class Take:
    voice: Voice
    sentence: Sentence
    options: dict[str, Any]
    clip: Clip
    heard: str | None = None


class Panel:
    def __init__(self, service: Service) -> None:
        self.speaker = SpeakerEncoder()
        self.takes: dict[object, Take] = {}
        self.service = service
        self._transcriber = Transcriber()
        naturalness = Naturalness()
        self._mos = cache(lambda take: naturalness(take.clip))
        self._second_opinion = cache(lambda take: second_opinion(take.clip))

    def record(self, voice: Voice, sentences: Sequence[Sentence], **options: Any) -> list[Take]:
        """`options` are further fields of the request."""
        keys = [(voice, sentence, *options.items()) for sentence in sentences]
        for key, sentence in zip(keys, sentences, strict=True):
            if key not in self.takes:
                clip = self.service.speak(voice, sentence.text, options)
                self.takes[key] = Take(voice, sentence, options, clip)
        return [self.takes[key] for key in keys]

    def transcribe(self, takes: Sequence[Take], in_words: bool = False) -> list[str]:
        """The takes are all in one language."""
        new = [take for take in dict.fromkeys(takes) if take.heard is None]
        transcripts = self._transcriber([take.clip for take in new], _tongue(takes), in_words)
        for take, heard in zip(new, transcripts, strict=True):
            take.heard = heard
        return [take.heard or "" for take in takes]

    def error_percent(self, takes: Sequence[Take]) -> float:
        said = [take.sentence.reference for take in takes]
        return 100 * error_rate(said, self.transcribe(takes), _tongue(takes))

    def mos(self, takes: Sequence[Take]) -> float:
        return fmean(map(self._mos, takes))

    def second_opinion(self, takes: Sequence[Take]) -> float:
        return fmean(map(self._second_opinion, takes))


def prosody(takes: Sequence[Take]) -> Prosody:
    return measure_prosody([take.clip for take in takes])


def words_per_minute(takes: Sequence[Take]) -> float:
    words = sum(len(take.sentence.reference.split()) for take in takes)
    return 60 * RATE * words / sum(len(take.clip) for take in takes)


def _tongue(takes: Sequence[Take]) -> str:
    return takes[0].voice.language.partition("-")[0]
