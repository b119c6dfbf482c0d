"""Carries sounds from one language's voices to another's."""

import re

from vartalaap.text.pronounce.rewrite import pairs, rewriter

VOWELS = "AIOQWYaeiouæɐɑɒɔəɛɜɪʊʌᵻᵊ"

_indian_sounds = rewriter(
    pairs(
        "t=ʈ d=ɖ θ=tʰ ð=d v=ʋ w=ʋ ɹ=ɾ ɾ=ʈ ʔ=ʈ ʧ=c ʤ=ɟ ᵊ=ə ᵻ=ɪ "
        "A=eː Q=oː O=oː I=aːɪ W=aːʊ Y=ɔːɪ a=ɛː æ=ɛː ɑː=aː ɑ=aː ɒ=ɔ ɜː=ʌ ɜ=ʌ ɛː=eːə"
    )
)
_american_sounds = rewriter(
    pairs(
        "ʈ=t ɖ=d ɳ=n ɲ=n ʂ=ʃ ʋ=v ɾ=ɹ r.=d r.h=d r=ɹ ɽ=d c=ʧ ɟ=ʤ q=k x=k ɣ=ɡ "
        "a=ɑ e=A o=O ɛː=A ɔː=O ʰ= ʲ= ː= \u0303=n \u0303n=n"
    )
)
_DOUBLED = re.compile(r"(.)\1")
_SYLLABLE = re.compile(f"[^{VOWELS}]*[{VOWELS}ˈˌː]+ɹ?|.+")


def indian(british: str, american: str) -> str:
    """An English word in the sounds of Hindi: British vowels, with every r that Americans say."""
    ours, theirs = _SYLLABLE.findall(british), _SYLLABLE.findall(american)
    if len(ours) == len(theirs):
        sounds = "".join(
            own + "ɹ" if other.endswith("ɹ") and not own.endswith("ɹ") else own
            for own, other in zip(ours, theirs, strict=True)
        )
    else:
        sounds = british if british.count("ɹ") >= american.count("ɹ") else american
    return _indian_sounds(sounds)


def american(hindi: str) -> str:
    """A Hindi word in the nearest sounds that the American voices know."""
    return _DOUBLED.sub(r"\1", _american_sounds(hindi))
