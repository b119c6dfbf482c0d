"""The examples of docs/reading.md, read from the page itself."""

import re
from pathlib import Path

import pytest

from vartalaap.text.normalise import normalise
from vartalaap.text.words import written

PAGE = (Path(__file__).parents[2] / "docs" / "reading.md").read_text("utf-8")
TABLES = re.findall(r"\| Reading \| Written \| Spoken \|\n.*\n((?:\|.*\n)+)", PAGE)
ROWS = [row.strip("| ").split(" | ") for table in TABLES for row in table.splitlines()]


def test_the_page_has_examples():
    assert len(ROWS) > 50


@pytest.mark.parametrize(("reading", "text", "spoken"), ROWS)
def test_example(reading, text, spoken):
    language, digits = (reading, "hi") if "-" in reading else ("hi-IN", reading)
    assert written(normalise(text.strip("`").replace("\\n", "\n"), language, digits)) == spoken
