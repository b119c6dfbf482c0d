"""The names of the Latin letters."""

from vartalaap.text.pronounce.rewrite import pairs

AMERICAN_LETTERS = pairs(
    "a=ˈA b=bˈi c=sˈi d=dˈi e=ˈi f=ˈɛf g=ʤˈi h=ˈAʧ i=ˈI j=ʤˈA k=kˈA l=ˈɛl m=ˈɛm n=ˈɛn o=ˈO p=pˈi q=kjˈu "
    "r=ˈɑɹ s=ˈɛs t=tˈi u=jˈu v=vˈi w=dˈʌbᵊlju x=ˈɛks y=wˈI z=zˈi"
)
INDIAN_LETTERS = pairs(
    "a=ˈeː b=bˈiː c=sˈiː d=ɖˈiː e=ˈiː f=ˈɛf g=ɟˈiː h=ˈeːc i=ˈaːi j=ɟˈeː k=kˈeː l=ˈɛl m=ˈɛm n=ˈɛn o=ˈoː "
    "p=pˈiː q=kjˈuː r=ˈaːɾ s=ˈɛs t=ʈˈiː u=jˈuː v=ʋˈiː w=ɖˈʌbljuː x=ˈɛks y=ʋˈaːi z=zˈɛɖ"
)
