"""Carries sounds from one language's voices to another's."""

import re

from vartalaap.text.pronounce.rewrite import pairs, rewriter

VOWELS = "AIOQWYaeiouæɐɑɒɔəɛɜɪʊʌᵻᵊ"

_indian_sounds = rewriter(
    pairs(
        "t=ʈ d=ɖ θ=tʰ ð=d v=ʋ w=ʋ ɹ=ɾ ɾ=ʈ ʔ=ʈ ʧ=c ʤ=ɟ ᵊ=ə ᵻ=ɪ "
        "A=eː Q=oː O=oː I=aːɪ W=aːʊ Y=ɔːɪ a=æ ɑː=aː ɑ=aː ɒ=ɔ ɜː=ʌ ɜ=ʌ ɛː=eːə ɪəɹQ=iːɾoː vn=ʋən"
    )
)
# After a vowel the Hindi voices flap ɖ (`code` is heard as `core`), and a tapped r swallows what follows it.
_WEAK_D = re.compile(f"(?<=[{VOWELS}ːɾ])ɖ(?![ˈˌ])")
_CLOSING_R = re.compile(f"ɾ(?![ˈˌ]?[{VOWELS}])")
_SYLLABLE = re.compile(f"[^{VOWELS}]*[{VOWELS}ˈˌː]+ɹ?|.+")

_american_sounds = rewriter(
    pairs(
        "ʈ=t ɖ=d ɳ=n ɲ=n ʂ=ʃ ʋ=v ɾ=ɹ r.=d r.h=d r=ɹ c=ʧ ɟ=ʤ q=k x=k ɣ=ɡ "
        "a=ɑ aːi=I aːˈi=ˈI e=A o=O ɛː=A ɔː=O ʰ= ʲ= ː= \u0303=n"
    )
)
_DOUBLED = re.compile(r"(.)\1")


def indian(british: str, american: str) -> str:
    """An English word as India says it: Hindi consonants, British vowels, and each r that Americans say."""
    ours, theirs = _SYLLABLE.findall(british), _SYLLABLE.findall(american)
    if len(ours) == len(theirs):
        sounds = "".join(
            own + "ɹ" if other.endswith("ɹ") and not own.endswith("ɹ") else own
            for own, other in zip(ours, theirs, strict=True)
        )
    else:
        sounds = british if british.count("ɹ") >= american.count("ɹ") else american
    return _CLOSING_R.sub("ɹ", _WEAK_D.sub("d", _indian_sounds(sounds)))


def american(hindi: str) -> str:
    """A Hindi word in the nearest sounds that the American voices know."""
    return _DOUBLED.sub(r"\1", _american_sounds(hindi))
