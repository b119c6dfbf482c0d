"""One speaker for each way of saying numbers."""

from vartalaap.text.normalise.speakers.english import American, English, Indian
from vartalaap.text.normalise.speakers.hindi import Hindi, Mixed
from vartalaap.text.normalise.speakers.speaker import TOLL_FREE, Speaker
from vartalaap.text.words import Digits, Language

__all__ = ["TOLL_FREE", "Speaker", "speaker_for"]

_HINGLISH: dict[Digits, Speaker] = {"hi": Hindi(), "mixed": Mixed(), "en": English()}
_ENGLISH: dict[Language, Speaker] = {"en-US": American(), "en-IN": Indian()}


def speaker_for(language: Language, digits: Digits) -> Speaker:
    return _HINGLISH[digits] if language == "hi-IN" else _ENGLISH[language]
