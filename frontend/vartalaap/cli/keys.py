"""`vartalaap keys`: create, list and revoke API keys."""

from datetime import UTC, datetime

import click
from tabulate import tabulate

from vartalaap.accounts.balances import MAX_AMOUNT, funds
from vartalaap.accounts.database import database
from vartalaap.accounts.keys import all_keys, create_key, find_key, revoke_key
from vartalaap.errors import SetupError
from vartalaap.settings import Settings
from vartalaap.voices.catalogue import load_recipes


@click.group()
def keys() -> None:
    """Create, list and revoke API keys."""


@keys.command()
@click.option("--name", default="", help="A label, which other commands accept in place of the key's id.")
@click.option("--voices", metavar="A,B", help="The only voices the key may use.")
@click.option("--credits", type=click.IntRange(0, MAX_AMOUNT), help="Pay-as-you-go characters to start with.")
@click.option("--monthly", type=click.IntRange(1, MAX_AMOUNT), help="Characters per calendar month (UTC).")
@click.pass_obj
def create(
    settings: Settings, name: str, voices: str | None, credits: int | None, monthly: int | None
) -> None:
    """Print a new key. It is shown only this once, and is unmetered without --credits or --monthly."""
    allowed = None if voices is None else _known_voices(settings, voices)
    with database(settings) as engine:
        click.echo(create_key(engine, name.strip(), allowed, credits, monthly))


@keys.command("list")
@click.pass_obj
def list_keys(settings: Settings) -> None:
    """Show every key, with what it may still spend."""
    rows = []
    with database(settings) as engine:
        for key in all_keys(engine):
            left = funds(engine, key, datetime.now(UTC))
            rows.append(
                [
                    key.id,
                    key.name,
                    f"{key.created_at:%Y-%m-%d}",
                    "revoked" if key.revoked_at else "active",
                    "unmetered" if left.balance is None else left.balance,
                    f"{left.plan.remaining} of {left.plan.monthly}" if left.plan else "",
                    "all" if key.voices is None else ",".join(key.voices),
                ]
            )
    headers = ["id", "name", "created", "status", "credits", "plan left", "voices"]
    click.echo(tabulate(rows, headers, disable_numparse=True))


@keys.command()
@click.argument("reference", metavar="KEY")
@click.pass_obj
def revoke(settings: Settings, reference: str) -> None:
    """Stop KEY (an id, a name or the key itself) from working. Its usage log stays."""
    with database(settings) as engine:
        key = find_key(engine, reference)
        revoke_key(engine, key)
    click.echo(f"{key.id} is revoked")


def _known_voices(settings: Settings, listed: str) -> list[str]:
    voices = listed.lower().replace(",", " ").split()
    if not voices:
        raise SetupError("--voices names no voice; leave it out to allow them all")
    known = load_recipes(settings)
    if unknown := [voice for voice in voices if voice not in known]:
        raise SetupError(f"unknown voice {', '.join(unknown)}; voices: {', '.join(sorted(known))}")
    return voices
