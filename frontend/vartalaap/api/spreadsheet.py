"""Reads dictionary entries from the CSV that a spreadsheet saves."""

import csv
import io
import json
import re
import string
from collections.abc import Iterator
from contextlib import suppress

from vartalaap.errors import ApiError
from vartalaap.text.normalise.dictionary import Entry

# The usual ones first, and the space last, as it often stands beside another.
SEPARATORS = dict.fromkeys(",;\t" + string.punctuation.replace('"', "") + " ")
# Excel may name the separator on a first line of its own.
_HINT = re.compile(r'\A"?sep=.*?(?=[\r\n])')
_FIRST_LETTER_ON = re.compile(r"[^\W_][^\r\n]*")
_NO_HEADER = "the first row must name the columns: word, and say or phonemes or both"


def read_entries(data: bytes) -> Iterator[tuple[str, Entry]]:
    """Each entry, unchecked, with the place at which the spreadsheet shows it."""
    try:
        text = _HINT.sub("", data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError:
        raise ApiError(400, "the file is not Unicode text: save it as CSV UTF-8") from None
    rows = _filled_rows(text, _separator(text))
    place, header = next(rows, ("", []))
    columns = _columns(header)
    if not _is_header(header):
        raise ApiError(400, _NO_HEADER)
    if twice := next((name for name in Entry.__struct_fields__ if columns.count(name) > 1), None):
        raise ApiError(400, f"{place}: two columns are named {twice}")
    places = {name: columns.index(name) for name in Entry.__struct_fields__ if name in columns}
    for place, row in rows:
        # Most likely half of a cell, cut off at a separator that was not in quotes.
        if any(cell.strip() and (at >= len(columns) or not columns[at]) for at, cell in enumerate(row)):
            raise ApiError(400, f"{place}: has text in a column with no name")
        cells = {name: row[at] if at < len(row) else "" for name, at in places.items()}
        if any(map(str.strip, cells.values())):
            yield place, Entry(**cells)


def _separator(text: str) -> str:
    """The character that cuts the first line with any text into our column names."""
    if found := _FIRST_LETTER_ON.search(text):
        start = max(text.rfind(ending, 0, found.start()) for ending in "\r\n") + 1
        line = text[start : found.end()]
        for separator in SEPARATORS:
            with suppress(csv.Error):
                if _is_header(next(csv.reader([line], delimiter=separator, skipinitialspace=True))):
                    return separator
    raise ApiError(400, _NO_HEADER)


def _filled_rows(text: str, separator: str) -> Iterator[tuple[str, list[str]]]:
    lines = io.StringIO(text, newline="")
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)
    number = 0
    try:
        for number, row in enumerate(rows, 1):
            if "".join(row).strip():
                yield f"row {number}", row
    except csv.Error as error:
        raise ApiError(400, f"row {number + 1}: is not valid CSV ({error}); look for a stray quote") from None


def _columns(header: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in header]


def _is_header(row: list[str]) -> bool:
    columns = _columns(row)
    return "word" in columns and ("say" in columns or "phonemes" in columns)
