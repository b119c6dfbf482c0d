"""The `vartalaap` command."""

import errno
import sys
from importlib import import_module

import click

from vartalaap.errors import SetupError
from vartalaap.logs import start_logging
from vartalaap.settings import Settings

MODULE_OF_COMMAND = {
    "serve": "serve",
    "engine": "serve",
    "prepare": "prepare",
    "say": "say",
    "keys": "keys",
    "credits": "credits",
    "usage": "usage",
    "migrate": "migrate",
}


class _Commands(click.Group):
    """Loads only the command that is asked for, so that `say` does not wait for the database's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULE_OF_COMMAND)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = MODULE_OF_COMMAND.get(cmd_name)
        return getattr(import_module(f"vartalaap.cli.{module}"), cmd_name) if module else None


@click.group(cls=_Commands)
@click.version_option(package_name="vartalaap")
@click.pass_context
def vartalaap(context: click.Context) -> None:
    """Streaming text-to-speech for voice agents."""
    context.obj = Settings.from_environment()
    start_logging(context.obj.log_level)


def main() -> None:
    try:
        vartalaap()
    except SetupError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        sys.exit(f"Error: A disk is full ({error}). Make room in VARTALAAP_HOME, VARTALAAP_CACHE and TMPDIR.")
