"""The caller's own words, and which of a chunk's phonemes say each."""

from collections.abc import Iterator
from typing import NamedTuple

from vartalaap.text.script import Script

_OPENING = frozenset("([{“‘«\"'*_`")
_CLOSING = frozenset(".,;:!?।॥…—)]}”’»\"'*_`")


class Caption(NamedTuple):
    # In the caller's text.
    start: int
    end: int
    # In the chunk's phonemes.
    first_phoneme: int
    end_phoneme: int


def captions(script: Script) -> Iterator[list[Caption]]:
    """For each chunk. Spoken words share a caption unless a space parts them in the caller's text."""
    text, covered = script.text, 0
    for chunk in script.chunks:
        found: list[Caption] = []
        for word, phonemes in zip(chunk.words, chunk.word_ranges, strict=True):
            start, end = word.start, word.end
            while end < len(text) and text[end] in _CLOSING:
                end += 1
            if found and not any(between.isspace() or between == "<" for between in text[covered:start]):
                found[-1] = found[-1]._replace(end=max(end, covered), end_phoneme=phonemes[1])
            elif start >= covered:  # or it is the rest of a number that began in the chunk before
                while start > covered and text[start - 1] in _OPENING:
                    start -= 1
                found.append(Caption(start, end, *phonemes))
            covered = max(end, covered)
        yield found
