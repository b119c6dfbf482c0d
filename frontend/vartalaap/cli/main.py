"""The `vartalaap` command."""

import logging
import sys

import click

from vartalaap.cli.credits import credits
from vartalaap.cli.keys import keys
from vartalaap.cli.serve import engine, serve
from vartalaap.cli.usage import usage
from vartalaap.errors import SetupError
from vartalaap.settings import Settings


@click.group(commands=[serve, engine, keys, credits, usage])
@click.version_option(package_name="vartalaap")
@click.pass_context
def vartalaap(context: click.Context) -> None:
    """Streaming text-to-speech for voice agents."""
    context.obj = Settings.from_environment()


def main() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    try:
        vartalaap()
    except SetupError as error:
        sys.exit(f"Error: {error}")
