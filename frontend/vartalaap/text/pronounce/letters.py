"""Words that are said letter by letter."""

import re

from vartalaap.text.pronounce.lexicon import inflect
from vartalaap.text.pronounce.rewrite import pairs

_AMERICAN = pairs(
    "a=ˈA b=bˈi c=sˈi d=dˈi e=ˈi f=ˈɛf g=ʤˈi h=ˈAʧ i=ˈI j=ʤˈA k=kˈA l=ˈɛl m=ˈɛm n=ˈɛn o=ˈO p=pˈi q=kjˈu "
    "r=ˈɑɹ s=ˈɛs t=tˈi u=jˈu v=vˈi w=dˈʌbᵊlju x=ˈɛks y=wˈI z=zˈi"
)
_INDIAN = pairs(
    "a=ˈeː b=bˈiː c=sˈiː d=ɖˈiː e=ˈiː f=ˈɛf g=ɟˈiː h=ˈeːc i=ˈaːi j=ɟˈeː k=kˈeː l=ˈɛl m=ˈɛm n=ˈɛn o=ˈoː "
    "p=pˈiː q=kjˈuː r=ˈaːɾ s=ˈɛs t=ʈˈiː u=jˈuː v=ʋˈiː w=ɖˈʌbljuː x=ˈɛks y=ʋˈaːi z=zˈɛd"
)
_PLURAL = re.compile(r"([A-Z]{2,})s|(.+)'[sS]")


def spell(word: str, indian: bool) -> str:
    """The names of the word's letters. The ending of `EMIs` and `SBI's` is not one of them."""
    if plural := _PLURAL.fullmatch(word):
        return inflect(spell(plural[1] or plural[2], indian), "s")
    names = _INDIAN if indian else _AMERICAN
    return " ".join(names[letter] for letter in word.lower() if letter in names)
