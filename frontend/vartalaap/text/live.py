"""Divides a text that is still being written into passages that can be spoken now.

A passage is safe once nothing that follows can change its words. Rather than repeat what each recogniser
looks ahead for, we read it with several unlike sequels and see whether it stays the same. Only numbers and
signs look too far for that, and they wait for the end of their sentence.

The text is examined as if it came a word at a time, so the passages do not depend on how it did come.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from vartalaap.text.normalise.tags import finished_part
from vartalaap.text.romanised import continue_in_devanagari
from vartalaap.text.script import Reader, Script
from vartalaap.text.words import Word

# Between them they continue every short form (`Dr.`, `Re.`, `5 p.m.`, `sq.`, `fl.`, `Mon.`, `Jan.`, `ए.`),
# pull a clause towards each language, shout, and close an emphasis.
_SEQUELS = (
    "Street and then what would they have with them",
    "1",
    "2026",
    "m",
    "oz",
    "to Fri",
    "K. Rao",
    "to 6 aapka kya hua hai mujhe nahi bataiye",
    "पी. के" + " है" * 12,
    "OK*",
    "OK**",
)
_WORD_END = re.compile(r"(?<=\S)\s|[\n।]")
_MAY_END_SENTENCE = re.compile(r"[.!?।॥|>](?!\w)|।|\S\s*\n|\\n")
_MAY_END_CLAUSE = re.compile(r"[,;:—–…]\W*$")
_LOOKS_FAR = re.compile(r"[\d*#+]|(?<![a-z])-")
_GAP = re.compile(r"[\s<]")

# All in characters. A dot stays in doubt for a few words: `12 N. Main Street`.
_DOUBT = 40
_FAR = 100
_SHORTEST_OPENING = 12
# A sentence that grows this long is spoken up to a comma, and then up to any word.
_LONG, _ENDLESS = 200, 400
# After this many in vain, each try waits for a quarter more text, so that the work stays linear.
_EAGER_TRIES = 24


class LiveText:
    """Each call is given all the text so far."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.spoken_to = 0
        self._examined_to = 0
        self._failures = self._next_try = 0
        # What romanised Hindi depends on: the sentence's spoken words, and the sentence before.
        self._sentence: list[Word] = []
        self._after_hindi = False

    def safe_passage(self, text: str) -> Script | None:
        for word_end in _WORD_END.finditer(text, self._examined_to):
            self._examined_to = word_end.end()
            if self._is_worth_trying(so_far := text[: word_end.end()]):
                if script := self._try(so_far):
                    return script
                self._failures += 1
                self._next_try = len(so_far) + (len(so_far) - self.spoken_to) // 4
        self._examined_to = len(text)
        return None

    def rest(self, text: str, closes: bool) -> Script | None:
        """Whatever is left, safe or not. An open tag is held back while more may come."""
        text = text[: max(len(text.rstrip()), self.spoken_to)]
        if not closes:
            text = finished_part(text, self.spoken_to)
        words = self._reader.words(text, self.spoken_to)
        # Breaks with no word among them wait for the next word, or for the end.
        has_more = words or (closes and self.spoken_to)
        return self._passage(text, words, self._in_devanagari(words), closes) if has_more else None

    def _is_worth_trying(self, text: str) -> bool:
        waiting = len(text) - self.spoken_to
        recent = text[-min(waiting, _DOUBT) :]
        if self._failures >= _EAGER_TRIES:
            is_due = len(text) >= self._next_try
        else:
            may_end_clause = self._wants_clause(waiting) and _MAY_END_CLAUSE.search(recent)
            is_due = bool(waiting >= _ENDLESS or may_end_clause or _MAY_END_SENTENCE.search(recent))
        return is_due and self._is_finished(text) and not self._reader.dictionary.may_go_on(text)

    def _wants_clause(self, characters: int) -> bool:
        return characters >= (_LONG if self.spoken_to else _SHORTEST_OPENING)

    def _try(self, text: str) -> Script | None:
        readings = self._readings(text)
        words = next(readings)
        count, end = max(self._seams(text, words), default=(0, 0))
        if not count:
            return None
        said = self._in_devanagari(words)[:count]
        if any(self._in_devanagari(other)[:count] != said for other in readings):
            return None
        return self._passage(text[:end], words[:count], said, closes=False)

    def _readings(self, text: str) -> Iterator[list[Word]]:
        for sequel in _SEQUELS:
            if not (self._reader.raw and re.search(r"\d", sequel)):
                yield self._reader.words(text + sequel, self.spoken_to)

    def _seams(self, text: str, words: list[Word]) -> Iterator[tuple[int, int]]:
        """Where a passage could end: after how many words, and how many characters."""
        for count, (word, following) in enumerate(pairwise(words), 1):
            if word.end <= following.start <= len(text) and self._may_stop_after(word, text):
                gaps = [gap.start() for gap in _GAP.finditer(text, word.end, following.start)]
                ends = (end for end in [*gaps, following.start] if self._is_finished(text[:end]))
                yield from ((count, end) for end in islice(ends, 1))

    def _may_stop_after(self, word: Word, text: str) -> bool:
        if word.ends_sentence:
            return True
        settled = len(text) - _FAR
        if word.ends_clause and self._wants_clause(word.end - self.spoken_to):
            return not _LOOKS_FAR.search(text, max(settled, self.spoken_to), word.end)
        return word.end <= settled and len(text) - self.spoken_to >= _ENDLESS

    def _is_finished(self, text: str) -> bool:
        return len(finished_part(text, self.spoken_to)) == len(text)

    def _in_devanagari(self, words: list[Word]) -> list[Word]:
        if not self._reader.rewrites_hindi:
            return words
        return continue_in_devanagari(self._sentence + words, self._after_hindi)[0][len(self._sentence) :]

    def _passage(self, text: str, words: list[Word], said: list[Word], closes: bool) -> Script:
        script = self._reader.script(text, said, self.spoken_to, closes)
        self.spoken_to, self._failures = len(text), 0
        if self._reader.rewrites_hindi:
            words = self._sentence + words
            finished = max((count for count, word in enumerate(words, 1) if word.ends_sentence), default=0)
            self._after_hindi = continue_in_devanagari(words[:finished], self._after_hindi)[1]
            self._sentence = words[finished:]
        return script
