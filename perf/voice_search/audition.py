"""Speaks sentences in a recipe's voice and has the judges mark them. Results are kept between runs."""

from pathlib import Path
from typing import NamedTuple

import joblib

from perf.judges.clip import Clip, trim
from perf.judges.naturalness import Naturalness
from perf.judges.speaker import Embedding, SpeakerEncoder
from perf.judges.transcriber import Transcriber
from vartalaap.downloads import weights_file
from vartalaap.settings import Settings
from vartalaap.text.script import prepare
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap.voices.catalogue import PUBLISHED, Recipe, StyleTable
from vartalaap.voices.published import load_published
from vartalaap_export.reference import speak_whole
from vartalaap_export.weights import load_kokoro


class Take(NamedTuple):
    clip: Clip
    mos: float
    embedding: Embedding


class Studio:
    def __init__(self, settings: Settings, kept: Path) -> None:
        self._model = load_kokoro(weights_file(settings))
        self._published = load_published(PUBLISHED, settings)
        self._naturalness, self._speaker = Naturalness(), SpeakerEncoder()
        self._transcriber = Transcriber()
        memory = joblib.Memory(kept, verbose=0)
        self._kept_take = memory.cache(self._take, ignore=["self"])
        self._kept_transcripts = memory.cache(self._transcripts, ignore=["self"])

    def record(self, recipe: Recipe, sentence: str) -> Take:
        ids = phoneme_ids(" ".join(chunk.phonemes for chunk in prepare(sentence, recipe.language).chunks))
        return Take(*self._kept_take(ids, recipe.style_table(self._published)[len(ids) - 1]))

    def transcribe(self, takes: list[Take], language: str) -> list[str]:
        return list(self._kept_transcripts([take.clip for take in takes], language))

    def _take(self, ids: list[int], style: StyleTable) -> Take:
        clip = trim(speak_whole(self._model, ids, style, quick=True).samples)
        return Take(clip, self._naturalness(clip), self._speaker(clip))

    def _transcripts(self, clips: list[Clip], language: str) -> list[str]:
        return self._transcriber(clips, language)
