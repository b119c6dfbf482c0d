"""Devanagari words, in the spelling of espeak-ng that the Hindi voices were trained on, less its mistakes."""

import re

from vartalaap.text.pronounce.espeak import Espeak
from vartalaap.text.pronounce.rewrite import pairs, rewriter

_EXCEPTIONS = pairs("""
    छह=cʰˈeː छः=cʰˈeː एवं=ˈeːʋəm स्वयं=sʋˈʌjəm दुःख=dˈʊkʰ जनवरी=ɟˈʌnʋəɾi फ़रवरी=fˈʌɾʋəɾi फरवरी=fˈʌɾʋəɾi
    असफल=ʌsˈʌfəl उपकरण=ˈʊpkəɾˌəɳ बदलकर=bˈʌdəlkˌəɾ ज़बरदस्त=zˌəbəɾdˈʌst जबरदस्त=zˌəbəɾdˈʌst
    फिल्म=fˈɪlm फ़िल्म=fˈɪlm करोड=kəɾˈoːr. क्या=kjˈaː यह=jˌeh वह=ʋˌoh
    आपका=ˈaːpkˌaː आपकी=ˈaːpkˌi आपके=ˈaːpkˌeː आपको=ˈaːpkˌoː
""")

_to_vocabulary = rewriter(pairs("d^z=ʣ d^ʒ=ʤ t^s=ʦ t^ʃ=ʧ ɭ=l ɻ=l ʰ^χ="))

# Most writers leave the dot off फ़, and it is an f in all but these native stems.
_ASPIRATED_F = re.compile("फिर$|फिसल|फल(?:ों)?$|फूल|फैल|फेंक|फँस|फंस|फट|फूट|फाड़|फोड़|फेफड़")

# After a short i or u, the dot before a stop is a consonant (हिंदी, इंटरनेट), not a nasal vowel.
_with_nasal_consonants = rewriter(
    {
        f"{vowel}ं{stop}": f"{vowel}{nasal}्{stop}"
        for nasal, stops in pairs("ङ=कखगघ न=टठडढतथदध म=पफबभ").items()
        for stop in stops
        for vowel in "िुइउ"
    }
)

_VOWEL = "[aeiouəʌɪʊɛɔ]"
_CONSONANT = r"(?:r\.h?|[bcdfhjklmnpqrstxzɖɟɡɣɳɾʂʃʈʋ]ʰ?)"
# Hindi drops the inherent vowel between two single consonants inside a word (पचपन, पहले, बजकर).
# espeak-ng misses many. The greedy start takes the last candidate, as speakers do: दशमलव, not दश्मलव.
_SILENT_VOWEL = re.compile(f"(.*{_VOWEL}[ː\u0303]*{_CONSONANT})ə(?={_CONSONANT}[ˈˌ]?{_VOWEL})")
# espeak-ng drops the inherent vowel before a final ई, where it is said: पवई.
_LOST_VOWEL = re.compile(f"({_CONSONANT})ˌ?i$")
_REPAIRS = [
    # The voices flap a single one, so that कोड is heard as कोड़.
    (re.compile(f"(?:(?<={_VOWEL})|(?<=ː))ɖ$"), "ɖɖ"),
    # No word starts with a double consonant, and the voices swallow one that does: क्यों, प्यार.
    (re.compile(f"^({_CONSONANT})ː"), r"\1"),
    # Without a glide, the ending of कीजिए shrinks to one syllable.
    (re.compile(f"({_CONSONANT})ɪˌeː$"), r"\1ɪjˌeː"),
]
# espeak-ng turns these nasal endings into consonants: बताएँ, सेवाओं, गईं.
_NASAL_ENDINGS = {
    "एँ": ("j", "e\u0303ː"),
    "ओं": ("w", "o\u0303"),
    "ओँ": ("w", "o\u0303"),
    "ईं": ("iːn", "i\u0303"),
}


class Hindi:
    def __init__(self) -> None:
        self._espeak = Espeak("hi")

    def say(self, word: str) -> str:
        if word in _EXCEPTIONS:
            return _EXCEPTIONS[word]
        # The sign of a drawn-out vowel can make espeak-ng lose the word.
        spelling = _with_nasal_consonants(word.replace("ऽ", "") or word)
        sounds = _to_vocabulary(self._espeak.transcribe(spelling))
        if "फ" in word and not _ASPIRATED_F.match(word):
            sounds = sounds.replace("pʰ", "f")
        if word.endswith("ई"):
            sounds = _LOST_VOWEL.sub(r"\1əi", sounds)
        wrong, right = _NASAL_ENDINGS.get(word[-2:], ("", ""))
        if sounds.endswith(wrong):
            sounds = sounds.removesuffix(wrong) + right
        for fault, repair in _REPAIRS:
            sounds = fault.sub(repair, sounds)
        if silent := _SILENT_VOWEL.match(sounds):
            return silent[1] + sounds[silent.end() :]
        return sounds
