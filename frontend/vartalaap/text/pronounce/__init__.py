"""From words to the phonemes that the model was trained on."""

import re
import unicodedata

from vartalaap.text.pronounce import accent
from vartalaap.text.pronounce.hindi import Hindi
from vartalaap.text.pronounce.letters import AMERICAN_LETTERS, INDIAN_LETTERS
from vartalaap.text.pronounce.lexicon import Lexicon
from vartalaap.text.vocabulary import SYMBOLS
from vartalaap.text.words import Language, Word

_PART = re.compile(r"([ऀ-ॿ]+)|([^ऀ-ॿ-]+)")
_UNKNOWN_SYMBOL = re.compile(f"[^{re.escape(''.join(SYMBOLS))}]")
_FLAPS = str.maketrans("ɾʔ", "Tt")


class Pronouncer:
    def __init__(self) -> None:
        self._hindi = Hindi()
        self._us = Lexicon("us")
        self._gb = Lexicon("gb")

    def pronounce(self, words: list[Word], language: Language) -> list[str]:
        return [self._say(word, language != "en-US") for word in words]

    def _say(self, word: Word, indian: bool) -> str:
        sounds = []
        for hindi, latin in _PART.findall(word.text):
            if hindi:
                said = self._hindi.say(hindi)
                sounds.append(said if indian else accent.american(said))
            elif word.spelled:
                names = INDIAN_LETTERS if indian else AMERICAN_LETTERS
                sounds.append(
                    " ".join(names.get(c, "") for c in unicodedata.normalize("NFKD", latin.lower()))
                )
            else:
                us = self._us.find(latin) or self._us.guess(latin)
                if indian:
                    sounds.append(accent.indian(self._gb.find(latin) or self._gb.guess(latin), us))
                else:
                    sounds.append(us.translate(_FLAPS))
        return _UNKNOWN_SYMBOL.sub("", " ".join(sounds))
