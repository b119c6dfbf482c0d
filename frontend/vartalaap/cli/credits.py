"""`vartalaap credits`: top a key up, or change its monthly plan."""

from datetime import UTC, datetime

import click

from vartalaap.accounts.balances import MAX_AMOUNT, add_credits, funds, set_plan
from vartalaap.accounts.database import database
from vartalaap.accounts.keys import find_key
from vartalaap.settings import Settings


@click.group()
def credits() -> None:
    """Top a key up, or change its monthly plan."""


@credits.command()
@click.argument("reference", metavar="KEY")
@click.argument("amount", type=click.IntRange(1, MAX_AMOUNT))
@click.pass_obj
def add(settings: Settings, reference: str, amount: int) -> None:
    """Add AMOUNT credits to KEY (an id, a name or the key itself). A credit buys one character."""
    with database(settings) as engine:
        key = find_key(engine, reference)
        add_credits(engine, key, amount)
        click.echo(f"{key.id} has {funds(engine, key, datetime.now(UTC)).balance} credits")


@credits.command()
@click.argument("reference", metavar="KEY")
@click.argument("characters", type=click.IntRange(0, MAX_AMOUNT))
@click.pass_obj
def plan(settings: Settings, reference: str, characters: int) -> None:
    """Give KEY a plan of CHARACTERS per calendar month (UTC), from this month on. 0 ends the plan."""
    with database(settings) as engine:
        key = find_key(engine, reference)
        set_plan(engine, key, characters)
    click.echo(f"{key.id} has {characters} characters a month")
