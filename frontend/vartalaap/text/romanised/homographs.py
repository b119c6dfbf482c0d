"""Spellings that stand for two words even inside a Hindi clause, told apart by their neighbours."""

import re
from collections.abc import Callable
from typing import NamedTuple

from vartalaap.text.words import Word

# Words looked at on either side.
_REACH = 12


def _one_of(words: str) -> Callable[[str], object]:
    return re.compile("|".join(words.split())).fullmatch


_FIRST_PERSON_VERB = _one_of(r"हूँ \S*[ूुऊउ][ँं](?:ग[ाी])?")
_PAST_SINGULAR = _one_of("था थी गया गई गयी आया आई आयी")
_DOER = _one_of("ने मैं?ने (?:आप|हम|तुम|उस|किस|जिस|इस|उन्हों|इन्हों)ने")
_LIGHT_VERB = _one_of(r"कर\S* कीजि\S+ कि(?:या|ए|ये) हो होता होगा होगी हुआ नहीं न ना मत")
_POSTPOSITION = _one_of("का की के को से में पर")
# The verb that ends a clause, and the few other words that कि follows.
_BEFORE_THAT = _one_of(
    r"""है हैं हूँ हो था थी थे कहा लगा देखा सोचा सुना पूछा बोला बताया किया पाया जैसे जैसा
    \S*[इि](?:ए|ये)(?:गा)? \S*(?:ें|एं|एँ|ूँ|ूं|ऊँ|ऊं) \S*[ेएंँ]ग[ाीे] (?:बता|कह|देख|सुन|कर)(?:ना|ो|ओ) दो"""
)
_AFTER_ENGLISH_MAIN = _one_of(
    """road gate door entrance branch office building market street line menu page screen account balance
    reason issue problem point course counter hall switch baat"""
)
_BEFORE_ENGLISH_ME = _one_of("call tell let give send help text message ping contact excuse show with for to")
_BEFORE_ENGLISH_TO = _one_of("up due how ready welcome thanks go tap pay add back want need able have")
_AFTER_ENGLISH_LOG = _one_of("in out on off file")
_BEFORE_ENGLISH_IN = _one_of("log logged sign signed check checked walk opt plug built dine")


class Context(NamedTuple):
    """The rest of the clause: Hindi in Devanagari, English in lower case."""

    before: list[str]
    after: list[str]

    @classmethod
    def around(cls, at: int, words: list[Word], texts: list[str]) -> "Context":
        start = end = at
        while start > max(at - _REACH, 0) and not words[start - 1].after:
            start -= 1
        while end < min(at + _REACH, len(words) - 1) and not words[end].after:
            end += 1
        return cls(texts[start:at], texts[at + 1 : end + 1])

    @property
    def previous(self) -> str:
        return self.before[-1] if self.before else ""

    @property
    def next(self) -> str:
        return self.after[0] if self.after else ""


def _english(word: str) -> bool:
    return word.isascii() and word != ""


def _main(context: Context) -> str:
    """मैं is a subject, so its verb agrees with it."""
    if any(map(_FIRST_PERSON_VERB, context.after)):
        return "मैं"
    if _AFTER_ENGLISH_MAIN(context.next) and not any(map(_PAST_SINGULAR, context.after)):
        return ""
    return _mein(context, default="मैं" if not context.previous or _opens_clause(context) else "में")


def _opens_clause(context: Context) -> bool:
    return bool(_OPENER(context.previous))


_OPENER = _one_of("तो और लेकिन पर कि क्या अब अभी फिर जी हाँ नहीं आज कल अगर जब sir ma'am madam sorry ok okay है")


def _mein(context: Context, default: str = "में") -> str:
    """में follows a noun."""
    if not context.previous or (_opens_clause(context) and any(map(_FIRST_PERSON_VERB, context.after))):
        return "मैं"
    return default


def _me(context: Context) -> str:
    if _BEFORE_ENGLISH_ME(context.previous) and (not context.next or _english(context.next)):
        return "" if not any(not word.isascii() for word in context.after) else "में"
    return _mein(context)


def _ki(context: Context) -> str:
    return "कि" if context.next and (not context.previous or _BEFORE_THAT(context.previous)) else "की"


def _kaha(context: Context) -> str:
    said = any(map(_DOER, context.before)) or re.fullmatch(r"की|कि|गया|जा\S*", context.next)
    return "कहा" if said else "कहाँ"


def _to(context: Context) -> str:
    between_english = _english(context.previous) and _english(context.next)
    return (
        ""
        if between_english and (_BEFORE_ENGLISH_TO(context.previous) or context.previous == context.next)
        else "तो"
    )


# Each rule gives the Hindi word, or nothing where the English one is meant.
RULES: dict[str, Callable[[Context], str]] = {
    "main": _main,
    "mai": _main,
    "mein": _mein,
    "me": _me,
    "ki": _ki,
    "kaha": _kaha,
    "to": _to,
    "the": lambda context: "" if _english(context.next) and context.previous.isascii() else "थे",
    "do": lambda context: "" if context.next in ("not", "you") else "दो",
    "log": lambda context: "" if _AFTER_ENGLISH_LOG(context.next) else "लोग",
    "in": lambda context: "" if _BEFORE_ENGLISH_IN(context.previous) else "इन",
    "use": lambda context: "" if _LIGHT_VERB(context.next) or _POSTPOSITION(context.next) else "उसे",
    "hi": lambda context: "ही" if context.previous else "",
    "or": lambda context: "ओर" if context.previous == "की" else "और",
    "aur": lambda context: "ओर" if (context.previous, context.next) == ("की", "से") else "और",
    "age": lambda context: "" if context.previous.endswith(("की", "री", "नी")) else "आगे",
    "a": lambda context: "" if _english(context.next) or not context.next else "आ",
}
