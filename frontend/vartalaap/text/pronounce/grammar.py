"""Guesses from its neighbours the part an English word plays, where that changes how it is said.

The roles are the lexicon's: VERB, NOUN, VBD (past tense) and DEFAULT.
"""

from vartalaap.text.words import Word


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_BEFORE_VERB = _words(
    "to please kindly let's i you we they he she it who can cannot could will would shall should may might "
    "must do does did don't doesn't didn't can't couldn't won't wouldn't shouldn't i'll you'll we'll they'll "
    "it'll i'd you'd we'd they'd"
)
_ARTICLES = _words("a an the your my our their his her its any every each no some")
_BEFORE_NOUN = _ARTICLES | _words("of for in on with without from about fair personal daily future own first")
_AFTER_VERB = _ARTICLES | _words("it them me us him this these those yourself all")
_BE = _words(
    "am is are was were be been being isn't aren't wasn't weren't it's i'm you're we're they're feel"
)
_BEFORE_PAST = _BE | _words("have has had having haven't hasn't i've you've we've they've he she as")
_ADVERBS = _words("not also just always never still only now already currently often really simply then")
# Hinglish makes a verb of an English word by adding one of these: `account close कर दिया`.
_HINDI_LIGHT_VERBS = ("कर", "किय", "कीजि", "हो", "हुआ", "हुई", "नहीं")

# After an article these are adjectives (`an invalid PIN`, `a close call`), not nouns.
_ADJECTIVES = _words("close closer invalid upset")
# The lexicon's default for these is the rarer reading.
_USUALLY = {"affect": "VERB", "affects": "VERB", "content": "NOUN", "contents": "NOUN", "lives": "VERB"}
_VERB_BEFORE = {
    "close": _words("at on by after before early soon down"),
    "live": _words("in at with near nearby alone here there abroad"),
}


def role(words: list[Word], index: int) -> str:
    word = words[index].text.lower()
    previous, following = _previous(words, index), _following(words, index)
    if word == "read":
        return "VBD" if previous in _BEFORE_PAST else "DEFAULT"
    if word == "used":
        return "VBD" if following == "to" and _is_habit(words, index, previous) else "DEFAULT"
    if previous in _BE:
        return "DEFAULT"
    if previous in _BEFORE_VERB or (following.startswith(_HINDI_LIGHT_VERBS) and word != "live"):
        return "VERB"
    if previous in _BEFORE_NOUN:
        return "DEFAULT" if word in _ADJECTIVES else "NOUN"
    if following in _AFTER_VERB or following in _VERB_BEFORE.get(word, ()):
        return "VERB"
    return "NOUN" if following == "of" else _USUALLY.get(word, "DEFAULT")


def _following(words: list[Word], index: int) -> str:
    """The next word of the same phrase, if there is one."""
    return "" if words[index].after or index + 1 == len(words) else words[index + 1].text.lower()


def _previous(words: list[Word], index: int) -> str:
    """The word before in the same phrase, looking past an adverb or two."""
    for word in reversed(words[max(index - 3, 0) : index]):
        if word.after:
            break
        if word.text.lower() not in _ADVERBS:
            return word.text.lower()
    return ""


def _is_habit(words: list[Word], index: int, previous: str) -> bool:
    """Tells `we used to call` and `you are used to it` from `the code is used to log in`."""
    if previous in _BE:
        return _following(words, index + 1) in _AFTER_VERB
    return previous in _BEFORE_VERB or previous in ("get", "got", "getting")
