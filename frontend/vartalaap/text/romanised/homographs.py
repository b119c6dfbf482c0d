"""Spellings that stand for two words even inside a Hindi clause, told apart by their neighbours."""

import re
from collections.abc import Callable
from typing import NamedTuple

from vartalaap.text.romanised.exceptions import TITLES
from vartalaap.text.words import Word

# Words looked at on either side.
_REACH = 12
# These end no clause: “Orders” mein.
_CLOSING = "”)"


def _one_of(words: str) -> Callable[[str], object]:
    return re.compile("|".join(words.split())).fullmatch


_FIRST_PERSON_VERB = _one_of(r"\S+[ूुऊउ][ँं](?:ग[ाी])?")
_PAST_SINGULAR = _one_of("था थी गया गई गयी आया आई आयी")
_PLURAL_VERB = _one_of(r"\S+ते \S+ए \S\S+ये रहे चुके वाले")
_CONJUNCTION = _one_of("but and so because")
_DOER = _one_of("ने (?:मैं|आप|हम|तुम|उस|किस|जिस|इस|उन्हों|इन्हों)ने")
_LIGHT_VERBS = r"कर\S* कीजि\S+ कि(?:या|ए|ये) हो हो[तगन][ाीे] हु[आईए]"
_POSTPOSITIONS = "का की के को में पर पे"
_PARTICLE = _one_of("नहीं न ना मत भी ही")
_OPENER = _one_of("तो और लेकिन कि क्या अब अभी फिर जी हाँ नहीं आज कल अगर जब है sir ma'am madam sorry ok okay hello")
# The verb that ends a clause, and the few other words that कि follows.
_BEFORE_THAT = _one_of(
    r"""है हैं हूँ हो था थी थे दो कहा लगा लगता देखा सोचा सुना पूछा बोला बताया पाया पता जैसे जैसा ना न sure confirm
    \S*[इि](?:ए|ये)(?:गा)? \S*(?:ें|एं|एँ|ूँ|ूं|ऊँ|ऊं) \S*[ेएंँ]ग[ाीे] (?:बता|कह|देख|सुन|कर|दे)(?:ना|ो|ओ) करे रखे
    (?:चाह|जान|सक|समझ|मान|कह)त[ाीे]"""
)
_POSSESSIVE = _one_of("(?:आप|इस|उस|इन|उन)?क[ाीे] (?:मे|हमा|तुम्हा)र[ाीे] अपन[ाी]")
_MAIN_PLACE = _one_of("road gate door entrance branch office building market street menu page screen counter")
_MAIN_THING = _one_of("account balance reason issue problem point line course switch बात")
_BEFORE_ENGLISH_ME = _one_of("call tell let give send help text message ping contact excuse show with for to")
_DIRECTION = _one_of("की [दब]ा(?:ईं?|यीं?) इस उस दोनों चारों दूसरी")
_BEFORE_RATE = _one_of("ब्याज की इस विनिमय प्रतिशत वार्षिक सालाना मासिक interest")
_BEFORE_ENGLISH_TO = _one_of("up due ready go tap pay add back day door face end one")


class Context(NamedTuple):
    """The rest of the clause: Hindi in Devanagari, English in lower case."""

    before: list[str]
    after: list[str]
    previous: str
    next: str

    @classmethod
    def around(cls, at: int, words: list[Word], texts: list[str]) -> "Context":
        start, first, end, last = at, max(at - _REACH, 0), at, min(at + _REACH, len(words) - 1)
        while start > first and not words[start - 1].after.strip(_CLOSING):
            start -= 1
        while end < last and not words[end].after.strip(_CLOSING):
            end += 1
        before, after = texts[start:at], texts[at + 1 : end + 1]
        return cls(before, after, before[-1] if before else "", after[0] if after else "")


def _english(word: str) -> bool:
    return word.isascii() and word != ""


def _main(context: Context) -> str:
    """मैं is a subject, so its verb agrees with it."""
    # A negative may drop its हूँ: मैं नहीं कर सकती.
    negative = "नहीं" in context.after and context.after[-1].endswith(
        ("ता", "ती", "रहा", "रही", "पाया", "पाई")
    )
    if negative or any(map(_FIRST_PERSON_VERB, context.after)):
        return "में" if "मैं" in context.before and not _OPENER(context.previous) else "मैं"
    if _POSSESSIVE(context.previous):
        return "" if _english(context.next) or _MAIN_THING(context.next) else "मैं"
    if context.previous and not _OPENER(context.previous):
        return "" if _MAIN_PLACE(context.next) else "में"
    adjective = _MAIN_PLACE(context.next) or _MAIN_THING(context.next)
    return "" if adjective and not any(map(_PAST_SINGULAR, context.after)) else "मैं"


def _mein(context: Context) -> str:
    """में follows a noun."""
    opens = not context.previous or (
        _OPENER(context.previous) and any(map(_FIRST_PERSON_VERB, context.after))
    )
    return "मैं" if opens else "में"


def _me(context: Context) -> str:
    return (
        "" if _BEFORE_ENGLISH_ME(context.previous) and all(map(_english, context.after)) else _mein(context)
    )


def _ki(context: Context) -> str:
    if not context.previous:
        return "कि"
    return "कि" if _BEFORE_THAT(context.previous) and context.next else "की"


def _kaha(context: Context) -> str:
    said = any(map(_DOER, context.before)) or context.next in ("की", "गया", "जाता")
    return "कहा" if said else "कहाँ"


def _to(context: Context) -> str:
    return "" if _BEFORE_ENGLISH_TO(context.previous) and _english(context.next) else "तो"


def _the(context: Context) -> str:
    """थे ends a clause, most often after a verb."""
    article = _english(context.next) and context.next not in TITLES and not _CONJUNCTION(context.next)
    return "" if article and not _PLURAL_VERB(context.previous) else "थे"


def _english_before(followers: str, hindi: str) -> Callable[[Context], str]:
    """For a spelling that is an English noun or verb only where one of these words comes next."""
    follows = _one_of(followers)

    def rule(context: Context) -> str:
        return "" if follows(next((word for word in context.after if not _PARTICLE(word)), "")) else hindi

    return rule


# Each rule gives the Hindi word, or nothing where the English one is meant.
RULES: dict[str, Callable[[Context], str]] = {
    "main": _main,
    "mai": _main,
    "mein": _mein,
    "me": _me,
    "ki": _ki,
    "kaha": _kaha,
    "to": _to,
    "use": _english_before(f"{_LIGHT_VERBS} {_POSTPOSITIONS} से", "उसे"),
    "pair": _english_before(_LIGHT_VERBS, "पैर"),
    "ban": _english_before(r"कर\S+ हो किया", "बन"),
    "tab": _english_before(rf"{_POSTPOSITIONS} खोल\S*", "तब"),
    "mat": _english_before(_POSTPOSITIONS, "मत"),
    "door": _english_before(r"पर पे के खोल\S*", "दूर"),
    "lane": lambda context: "लाने" if re.match("क[ाीे]$|वाल|हों|हैं|पड़", context.next) else "",
    "sir": lambda context: "सिर" if context.next in ("दर्द", "में") else "",
    "pad": lambda context: "" if _english(context.previous) and context.next.isascii() else "पड़",
    "logo": lambda context: "" if context.next in ("पर", "पे") or _english(context.previous) else "लोगों",
    "the": _the,
    "hi": lambda context: "ही" if context.previous else "",
    "or": lambda context: "ओर" if _DIRECTION(context.previous) else "और",
    "aur": lambda context: "ओर" if (context.previous, context.next) == ("की", "से") else "और",
    "age": lambda context: "" if context.previous.endswith(("की", "री", "नी")) else "आगे",
    "dar": lambda context: "दर" if _BEFORE_RATE(context.previous) else "डर",
    "n": lambda context: "" if _english(context.previous) and _english(context.next) else "न",
    "a": lambda context: "" if context.next.isascii() else "आ",
}
