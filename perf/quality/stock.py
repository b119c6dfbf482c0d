"""Our Hinglish against stock Kokoro's: the published ONNX file and voices, with upstream's phonemes."""

from collections.abc import Iterator
from functools import cache
from itertools import cycle

import numpy as np
import onnxruntime
from misaki.espeak import EspeakG2P

from perf.judges.clip import trim
from perf.quality.panel import Panel, Take
from perf.quality.plan import Figure, Plan
from perf.quality.sentences import Sentence
from perf.quality.service import Voice
from perf.quality.voices import own_takes
from vartalaap.downloads import weights_file
from vartalaap.settings import Settings
from vartalaap.text.vocabulary import SYMBOLS, phoneme_ids
from vartalaap.voices.published import load_published

VOICES = [
    Voice("hf_alpha", "hi-IN", "female", ()),
    Voice("hm_omega", "hi-IN", "male", ()),
    Voice("hf_beta", "hi-IN", "female", ()),
    Voice("hm_psi", "hi-IN", "male", ()),
]


class StockKokoro:
    def __init__(self, settings: Settings) -> None:
        self._session = onnxruntime.InferenceSession(weights_file(settings))
        self._tables = load_published([voice.id for voice in VOICES], settings)
        self._to_phonemes = EspeakG2P(language="hi")

    def speak(self, voice: Voice, sentence: Sentence) -> Take:
        phonemes, _ = self._to_phonemes(sentence.text)
        ids = phoneme_ids("".join(symbol for symbol in phonemes if symbol in SYMBOLS))
        inputs = {
            "input_ids": np.array([[0, *ids, 0]]),
            "style": self._tables[voice.id][None, len(ids) - 1],
            "speed": np.ones(1, dtype=np.float32),
        }
        return Take(voice, sentence, {}, trim(self._session.run(None, inputs)[0].ravel()))


def check_against_stock(panel: Panel, plan: Plan) -> Iterator[Figure]:
    if plan.quick or "hi-IN" not in plan.languages:
        return
    speak = cache(StockKokoro(Settings.from_environment()).speak)
    ours, stock = [], []
    for voice, stand_in in zip(plan.languages["hi-IN"], cycle(VOICES)):
        for take in own_takes(voice, panel, plan):
            ours.append(take)
            stock.append(speak(stand_in, take.sentence))
    panel.takes.update({take: take for take in stock})
    yield Figure(
        "hi-IN error rate against stock, %", panel.error_percent(ours), most=panel.error_percent(stock)
    )
    yield Figure("hi-IN DNSMOS less stock's", panel.second_opinion(ours) - panel.second_opinion(stock), -0.1)
