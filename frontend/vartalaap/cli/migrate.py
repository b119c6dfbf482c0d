"""`vartalaap migrate`."""

import click

from vartalaap.accounts.database import open_database
from vartalaap.settings import Settings


@click.command()
@click.pass_obj
def migrate(settings: Settings) -> None:
    """Create the database's tables or bring them up to date, and do nothing else."""
    open_database(settings).dispose()
    click.echo("The database is up to date.")
