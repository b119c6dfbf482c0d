"""Writes files so that an interruption leaves no part of one to be taken for the whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the file's place once the block has ended well."""
    partial = file.with_suffix(".partial")
    yield partial
    partial.replace(file)
