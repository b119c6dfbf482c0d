import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vartalaap.api.spreadsheet import read_entries
from vartalaap.errors import ApiError
from vartalaap.text.normalise.dictionary import Entry

CELLS = st.text("aZ9ज़ो,;\t|: \"'\n", max_size=8).map(lambda text: f"x{text}x")


def entries_in(data):
    return [entry for _, entry in read_entries(data)]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    entries=st.lists(st.builds(Entry, CELLS, CELLS, st.just("") | CELLS), max_size=4),
    columns=st.permutations(["Word", "say", "PHONEMES", "Notes, if any; else empty"]),
    separator=st.sampled_from(",;\t|:~ "),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    empty_rows=st.sampled_from([[], [[]], [["", "", "", ""]] * 2]),
)
def test_any_way_of_saving_gives_the_same_entries(
    entries, columns, separator, ending, quoting, encoding, empty_rows
):
    saved = io.StringIO(newline="")
    writer = csv.writer(saved, delimiter=separator, quoting=quoting)
    for row in [columns, *([getattr(entry, name.lower(), "note") for name in columns] for entry in entries)]:
        writer.writerows([*empty_rows, row])
    assert entries_in(saved.getvalue().replace("\r\n", ending).encode(encoding)) == entries


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\r\nword;say\r\nZorvane;zor vain",
        '"sep=,"\nword,say\nZorvane,zor vain\n',
        'word, say\nZorvane, "zor vain"\n , \n',
        ",word,say,,\n,Zorvane,zor vain,,\n",
        "word,say,phonemes\nZorvane,zor vain\n",
        "word,say,notes\n,,Brands\nZorvane,zor vain,\n",
    ],
)
def test_what_else_spreadsheets_and_people_write(text):
    assert entries_in(text.encode()) == [Entry("Zorvane", "zor vain")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "the first row must name the columns"),
        (b"Zorvane,zor vain\n", "the first row must name the columns"),
        (b"word,notes\na,b\n", "the first row must name the columns"),
        (b"word,say,say\na,b,c\n", "row 1: two columns are named say"),
        (b"word,say\n\nZorvane,zor, vain\n", "row 3: has text in a column with no name"),
        (b'word,say\na,b\nc,"d\ne,f\n', "row 3: is not valid CSV"),
        ("word,say\ncafé,ka fay\n".encode("cp1252"), "save it as CSV UTF-8"),
    ],
)
def test_what_is_ambiguous_is_refused_by_its_row(data, message):
    with pytest.raises(ApiError, match=message):
        entries_in(data)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from([b"", b"word,say\n"]), st.binary(max_size=30) | st.text(',;"\r\n a\0').map(str.encode))
def test_any_bytes_give_entries_or_a_refusal(header, rest):
    try:
        assert all(isinstance(entry, Entry) for entry in entries_in(header + rest))
    except ApiError as error:
        assert error.status == 400
