"""Devanagari words, in the spelling of espeak-ng that the Hindi voices were trained on."""

from vartalaap.text.pronounce.espeak import Espeak
from vartalaap.text.pronounce.rewrite import pairs, rewriter

_to_vocabulary = rewriter(pairs("d^z=ʣ d^ʒ=ʤ t^s=ʦ t^ʃ=ʧ a^ɪ=I a^ʊ=W e^ɪ=A o^ʊ=O ə^ʊ=Q ɔ^ɪ=Y ɭ=l ʰ^χ="))


class Hindi:
    def __init__(self) -> None:
        self._espeak = Espeak("hi")

    def say(self, word: str) -> str:
        return _to_vocabulary(self._espeak.transcribe(word))
