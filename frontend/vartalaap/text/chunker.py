"""Divides pronounced words into the chunks that the model speaks one at a time."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import accumulate, pairwise, zip_longest

import msgspec

from vartalaap.errors import ApiError
from vartalaap.text.vocabulary import MAX_PHONEMES
from vartalaap.text.words import Word, written

PHONEMES_PER_TOKEN = 8
MAX_TOKENS = 50
MAX_CHUNKS = 64
_LIMIT = MAX_TOKENS * PHONEMES_PER_TOKEN

# Nothing of a chunk is heard until the model has been through all of it. So the opening is kept
# short, and packed chunks grow no faster than the speech before them can cover.
_LONG_OPENING = 60
_SHORTEST_PHRASE = 12
_GROWTH = 4
# For each phoneme, on a slow CPU and in a quick voice. Where a very long chunk follows a word or two,
# the pause between them grows to cover it, and the listener never runs dry.
_PREPARING_S, _SPEAKING_S = 0.003, 0.05

_SENTENCE_PAUSE_S, _CLAUSE_PAUSE_S, _WORD_PAUSE_S, _FINAL_PAUSE_S = 0.35, 0.18, 0.06, 0.2

# The words that stand for the punctuation of a URL or an e-mail address.
_SEPARATORS = frozenset({"dot", "slash", "at", "dash", "underscore", "and", "equals"})


class Chunk(msgspec.Struct, frozen=True):
    text: str
    tokens: int
    words: list[Word]
    # Exactly what the model gets, punctuation included.
    phonemes: str
    # Each word's start and end in `phonemes`, without its punctuation.
    word_ranges: list[tuple[int, int]]
    # The silence that follows.
    pause_s: float


class Seam(IntEnum):
    """What lies between two words, from the best place to cut to the worst."""

    SENTENCE = 0
    CLAUSE = 1
    WORD = 2
    GROUP_COMMA = 3
    ADDRESS_PART = 4
    NONE = 5


def chunk(
    words: list[Word], sounds: list[str], breaks: Sequence[int] = (), opens: bool = True, closes: bool = True
) -> list[Chunk]:
    """The chunks for these words, given the phonemes of each. One starts at each index in `breaks`.

    Live text comes a passage at a time, of which only the first `opens` and the last `closes` the utterance.
    """
    passage = _Passage(words, sounds, breaks, _FINAL_PAUSE_S if closes else _pause_s(words[-1]))
    cuts = passage.natural_cuts(opens)
    if len(cuts) > MAX_CHUNKS:
        cuts = passage.packed(cuts)
    spans = pairwise([0, *cuts])
    return [passage.chunk(start, end, next_end) for (start, end), next_end in zip_longest(spans, cuts[1:])]


def _tokens(phonemes: int) -> int:
    return math.ceil(phonemes / PHONEMES_PER_TOKEN)


def _marks(punctuation: str) -> str:
    """Punctuation as the model knows it, each mark once."""
    return punctuation and "".join(dict.fromkeys(punctuation.replace("।", ".")))


def _seam(word: Word, following: Word) -> Seam:
    if word.ends_sentence:
        return Seam.SENTENCE
    if word.ends_clause:
        return Seam.GROUP_COMMA if following.joined else Seam.CLAUSE
    if not following.joined:
        return Seam.WORD
    return Seam.ADDRESS_PART if following.text in _SEPARATORS else Seam.NONE


def _pause_s(word: Word) -> float:
    if word.ends_sentence:
        return _SENTENCE_PAUSE_S
    return _CLAUSE_PAUSE_S if word.ends_clause else _WORD_PAUSE_S


class _Passage:
    """Words and the seams between them. A cut is the index of the word after it."""

    def __init__(
        self, words: list[Word], sounds: list[str], breaks: Sequence[int], last_pause_s: float
    ) -> None:
        self._words = words
        self._required = sorted({*breaks, len(words)} - {0})
        self._last_pause_s = last_pause_s
        self._sounds = sounds
        self._spoken = [
            _marks(word.before) + said + _marks(word.after) for word, said in zip(words, sounds, strict=True)
        ]
        self._offsets = [0, *accumulate(len(spoken) + 1 for spoken in self._spoken)]
        self._cuts: list[list[int]] = [[] for _ in Seam]
        for cut, neighbours in enumerate(pairwise(words), start=1):
            self._cuts[_seam(*neighbours)].append(cut)

    def natural_cuts(self, opens: bool) -> list[int]:
        """Where each chunk ends if there is no need to pack them: a sentence each, or part of a long one."""
        ends = sorted({*self._cuts[Seam.SENTENCE], *self._required})
        if opens:
            ends = self._opening_cut(ends[0]) + ends
        return [cut for start, end in pairwise([0, *ends]) for cut in self._divide(start, end)]

    def packed(self, natural: list[int]) -> list[int]:
        """At most MAX_CHUNKS cuts, at the best seams that allow it and then with the smallest chunks."""
        allowed = natural
        for seam in (Seam.SENTENCE, Seam.CLAUSE, Seam.WORD, Seam.GROUP_COMMA):
            allowed = sorted({*allowed, *self._cuts[seam]})
            tightest = self._pack(allowed, natural[0], _LIMIT)
            if len(tightest) <= MAX_CHUNKS:
                return self._loosest(allowed, natural[0])
        raise ApiError(413, f"text splits into {len(tightest)} chunks; max {MAX_CHUNKS}")

    def chunk(self, start: int, end: int, next_end: int | None) -> Chunk:
        words = self._words[start:end]
        phonemes = " ".join(self._spoken[start:end])
        ranges = []
        for index, word in enumerate(words, start):
            first = self._offsets[index] - self._offsets[start] + len(_marks(word.before))
            ranges.append((first, first + len(self._sounds[index])))
        pause_s = (
            self._last_pause_s if next_end is None else max(_pause_s(words[-1]), self._wait_s(end, next_end))
        )
        return Chunk(written(words), _tokens(len(phonemes)), words, phonemes, ranges, pause_s)

    def _wait_s(self, start: int, end: int) -> float:
        """How much longer this chunk may take to prepare than the speech before it lasts."""
        return self._size(start, end) * _PREPARING_S - self._offsets[start] * _SPEAKING_S

    def _size(self, start: int, end: int) -> int:
        return self._offsets[end] - self._offsets[start] - 1

    def _between(self, seam: Seam, start: int, end: int) -> list[int]:
        cuts = self._cuts[seam]
        return cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]

    def _opening_cut(self, end: int) -> list[int]:
        """The first good comma of a long first sentence: after a whole phrase if one ends soon enough."""
        if self._size(0, end) <= _LONG_OPENING:
            return []
        commas = [
            cut for cut in self._between(Seam.CLAUSE, 0, end) if self._size(cut, end) >= _SHORTEST_PHRASE
        ]
        good = [cut for cut in commas if _SHORTEST_PHRASE <= self._size(0, cut) <= 2 * _LONG_OPENING]
        return (good or commas)[:1]

    def _divide(self, start: int, end: int) -> Iterator[int]:
        """Cut a sentence into even parts that keep to the limit, each time at the best kind of seam."""
        size = self._size(start, end)
        if size <= _LIMIT:
            yield end
            return
        seam = next((seam for seam in Seam if self._between(seam, start, end)), Seam.NONE)
        if seam is Seam.NONE:
            raise ApiError(
                400,
                f"text: a single word or number group ({_tokens(size)} tokens) exceeds the chunk limit "
                f"of {MAX_TOKENS} tokens: {written(self._words[start:end])[:40]}…",
            )
        if seam is not Seam.CLAUSE and size <= MAX_PHONEMES:
            yield end
            return
        parts = math.ceil(size / _LIMIT)
        aim = size * (parts // 2) / parts
        cut = min(self._between(seam, start, end), key=lambda cut: abs(self._size(start, cut) - aim))
        yield from self._divide(start, cut)
        yield from self._divide(cut, end)

    def _pack(self, allowed: list[int], opening: int, largest: int) -> list[int]:
        cuts = [opening]
        while (start := cuts[-1]) < len(self._words):
            offset = self._offsets[start]
            reach = offset + 1 + min(largest, _GROWTH * offset)
            fitting = bisect_right(allowed, reach, key=self._offsets.__getitem__) - 1
            farthest = allowed[max(fitting, bisect_right(allowed, start))]
            cuts.append(min(farthest, self._required[bisect_right(self._required, start)]))
        return cuts

    def _loosest(self, allowed: list[int], opening: int) -> list[int]:
        largest = bisect_left(
            range(_LIMIT), True, key=lambda size: len(self._pack(allowed, opening, size)) <= MAX_CHUNKS
        )
        return self._pack(allowed, opening, largest)
