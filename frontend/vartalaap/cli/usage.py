"""`vartalaap usage`: the usage log as a table, JSON or CSV."""

import csv
import re
import sys
from collections.abc import Iterable
from datetime import UTC, datetime

import click
import msgspec
from tabulate import tabulate

from vartalaap.accounts.database import database
from vartalaap.accounts.keys import find_key
from vartalaap.accounts.usage import UsageEntry, entries
from vartalaap.settings import Settings

TABLE_ROWS = 50
# Where a semicolon is the list separator, a spreadsheet starts a cell after each one, quoted or not.
FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])""")


def _print_table(log: Iterable[UsageEntry]) -> None:
    rows = [
        [f"{e.time:%Y-%m-%d %H:%M:%S}", e.key_id, e.voice, e.characters, f"{e.audio_s:.2f}", e.request_id]
        for e in log
    ]
    headers = ["time (UTC)", "key", "voice", "characters", "audio_s", "request_id"]
    click.echo(tabulate(rows, headers, disable_numparse=True))
    if len(rows) == TABLE_ROWS:
        click.echo(f"These are the newest {TABLE_ROWS}; for more, use --limit or --format.", err=True)


def _print_json(log: Iterable[UsageEntry]) -> None:
    sys.stdout.write("[")
    for index, entry in enumerate(log):
        sys.stdout.write((",\n" if index else "\n") + msgspec.json.encode(entry).decode())
    sys.stdout.write("\n]\n")


def _print_csv(log: Iterable[UsageEntry]) -> None:
    writer = csv.DictWriter(sys.stdout, UsageEntry.__struct_fields__, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    for entry in log:
        writer.writerow(msgspec.to_builtins(entry) | {"request_id": _no_formula(entry.request_id)})


def _no_formula(text: str) -> str:
    """Callers choose this text, and a spreadsheet would run `=…` even inside quotes."""
    return FORMULA_START.sub("'", text)


PRINTERS = {"table": _print_table, "json": _print_json, "csv": _print_csv}


@click.command()
@click.option("--key", "reference", metavar="KEY", help="Only this key: an id, a name or the key itself.")
@click.option("--since", type=click.DateTime(), help="Only from this date or time on (UTC).")
@click.option("--limit", type=click.IntRange(1, 10**12), help=f"At most this many; {TABLE_ROWS} in a table.")
@click.option("--format", "form", type=click.Choice(list(PRINTERS), case_sensitive=False), default="table")
@click.pass_obj
def usage(
    settings: Settings, reference: str | None, since: datetime | None, limit: int | None, form: str
) -> None:
    """Show the usage log, newest first."""
    if form == "table":
        limit = limit or TABLE_ROWS
    with database(settings) as engine:
        key = None if reference is None else find_key(engine, reference)
        PRINTERS[form](entries(engine, key, since and since.replace(tzinfo=UTC), limit))
