import asyncio
import csv
import io
import json
import re

import pytest
from click.testing import CliRunner

from tests.accounts.checks import any_keys
from vartalaap.accounts.database import database
from vartalaap.accounts.keys import find_key
from vartalaap.accounts.ledger import Ledger
from vartalaap.cli.credits import credits
from vartalaap.cli.keys import keys
from vartalaap.cli.usage import usage
from vartalaap.errors import SetupError


@pytest.fixture
def run(settings):
    def run(command, *arguments):
        result = CliRunner().invoke(command, arguments, obj=settings, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


def speak(settings, secret, request_ids):
    async def main():
        with database(settings) as engine:
            async with Ledger(engine, "") as ledger:
                key = await ledger.authenticate(secret.strip())
                for request_id in request_ids:
                    (await ledger.reserve(key, 12)).settle(request_id, "saanvi", 1.25)

    asyncio.run(main())


def test_a_key_from_creation_to_revocation(run):
    printed = run(keys, "create", "--name", "बैंक", "--voices", "Sahil, saanvi,", "--credits", "100")
    assert re.fullmatch(r"vt_live_\w{48}\n", printed)
    assert "has 150 credits" in run(credits, "add", "बैंक", "50")
    run(credits, "plan", printed, "2000")
    key_id, *row = run(keys, "list").splitlines()[-1].split()
    assert [row[0], *row[2:]] == ["बैंक", "active", "150", "2000", "of", "2000", "saanvi,sahil"]
    run(keys, "revoke", key_id)
    assert "revoked" in run(keys, "list")
    with pytest.raises(SetupError, match="is revoked"):
        run(credits, "add", key_id, "1")


def test_zero_credits_is_metered_and_no_option_is_not(run, engine):
    assert find_key(engine, run(keys, "create", "--credits", "0")).metered
    unmetered = run(keys, "create")
    with pytest.raises(SetupError, match="is unmetered"):
        run(credits, "add", unmetered, "5")
    assert not find_key(engine, unmetered).metered


def test_wrong_voices_make_no_key(run, engine):
    for voices, problem in [("saanvi,sanvi", "unknown voice sanvi"), (" , ", "names no voice")]:
        with pytest.raises(SetupError, match=problem):
            run(keys, "create", "--voices", voices)
    assert not any_keys(engine)


def test_a_name_must_mean_one_key(run, engine):
    old, new, _ = (run(keys, "create", "--name", name) for name in ("bot", "bot", ""))
    for reference, problem in [("bot", "several keys"), ("", "no such key"), ("vt_live_0", "no such key")]:
        with pytest.raises(SetupError, match=problem):
            run(keys, "revoke", reference)
    run(keys, "revoke", old)
    assert find_key(engine, "bot") == find_key(engine, new)


def test_usage_in_each_format(run, settings):
    assert json.loads(run(usage, "--format", "json")) == []
    ours, theirs = run(keys, "create", "--credits", "99"), run(keys, "create")
    speak(settings, ours, ["007", 'दूसरा, "b"'])
    speak(settings, theirs, ["1e5"])
    table = run(usage, "--limit", "2")
    assert [line.split(maxsplit=6)[-1] for line in table.splitlines()[2:]] == ["1e5", 'दूसरा, "b"']
    listed = json.loads(run(usage, "--key", ours, "--format", "json", "--since", "2020-01-01"))
    assert [(e["request_id"], e["from_credits"]) for e in listed] == [('दूसरा, "b"', 12), ("007", 12)]
    rows = csv.DictReader(io.StringIO(run(usage, "--key", ours, "--format", "csv")))
    assert list(rows) == [{field: str(value) for field, value in entry.items()} for entry in listed]
    assert json.loads(run(usage, "--format", "json", "--since", "2999-01-01")) == []


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_no_csv_cell_is_a_formula(run, settings):
    speak(
        settings, run(keys, "create"), ["=1+1", "+91 98", "-1", "@SUM(A1)", "  =1", "a;=1+1;", '",=1', "a-b"]
    )
    text = run(usage, "--format", "csv")
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    ids = [row["request_id"] for row in csv.DictReader(io.StringIO(text))]
    assert (ids[0], ids[-1]) == ("a-b", "'=1+1")
