"""E-mail addresses, UPI ids, links, file names and passwords."""

import re

from vartalaap.text.normalise.place import Place, word_set
from vartalaap.text.normalise.recognisers.abbreviations import EXPANDED
from vartalaap.text.normalise.recognisers.codes import spell
from vartalaap.text.normalise.recognisers.rule import rule
from vartalaap.text.normalise.speakers import Speaker

_ENDINGS = (
    "com|org|net|edu|gov|in|co|io|ai|app|dev|info|biz|me|us|uk|ca|au|ly|gl|si|tv|xyz|bank|sbi|shop|store|online"
    "|health|pdf|jpg|jpeg|png|docx?|xlsx?|csv|txt|zip|html"
)
_LABEL = r"[A-Za-z\d][A-Za-z\d_-]{0,62}+"
# It does not end in the punctuation of the sentence around it.
_PATH = r"(?::\d{2,5}\b)?(?:[/?#][A-Za-z\d/?#&=%+~_.:@-]*(?<![.:?]))?"
_MARKS = {
    ".": "dot",
    "@": "at",
    "/": "slash",
    "-": "dash",
    "_": "underscore",
    "+": "plus",
    ":": "colon",
    "?": "question mark",
    "=": "equals",
    "&": "and",
    "#": "hash",
    "%": "percent",
    "~": "tilde",
    "*": "star",
    "!": "exclamation mark",
    "$": "dollar",
}
_PASSWORDS = word_set("password passcode पासवर्ड")
_PIECE = re.compile(r"[A-Za-z]+|\d+|.")
# A capitalised word after a dot is the next sentence, with its space missing.
_DOMAIN = rf"{_LABEL}(?:\.(?![A-Z][a-z]+\b(?!\.[a-z])){_LABEL}){{0,5}}"


def _read(address: str, say: Speaker) -> str:
    said = []
    for piece in _PIECE.findall(address):
        is_word = len(piece) > 1 and piece.isalpha() and re.search("(?i)[aeiouy]", piece)
        is_word = is_word and piece.lower() not in EXPANDED  # a listener could not type "government" for govt
        said.append(_MARKS.get(piece) or (piece if is_word else spell(piece, say)))
    return " ".join(said)


@rule(r"A-Za-z\d", r"[A-Za-z\d]{1,32}+(?:[#!_$%&*]{1,4}[A-Za-z\d@]{1,32}+){1,8}[#$%&*]?")
def password(found: re.Match[str], say: Speaker) -> str | None:
    """Elsewhere these marks are punctuation, but here each has to be typed."""
    is_mixed = re.search(r"\d", found[0]) and re.search("[A-Za-z]", found[0])
    return _read(found[0], say) if is_mixed and Place.of(found).follows(_PASSWORDS, 3) else None


@rule(r"A-Za-z\d", rf"[A-Za-z\d._+*-]{{1,64}}+@(?=\d*[A-Za-z]){_DOMAIN}")
def mailbox(found: re.Match[str], say: Speaker) -> str:
    return _read(found[0], say)


@rule(
    r"A-Za-z\d",
    rf"(?:(?ai:https?://)(?P<host>{_DOMAIN})|(?ai:www)\.{_DOMAIN}"
    rf"|(?:{_LABEL}\.){{1,4}}(?:{_ENDINGS}|COM|ORG|NET|(?<=[A-Z]\.)IN)(?![\w'-])){_PATH}",
)
def link(found: re.Match[str], say: Speaker) -> str | None:
    if re.fullmatch(r"(?:\d+|[Rr]s|[Nn]o|ft)\.(?:in|me|us)", found[0]):  # a missing space
        return None
    return _read(
        found.string[found.start("host") if found["host"] else found.start() : found.end()].rstrip("/"), say
    )
