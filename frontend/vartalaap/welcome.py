"""What the server prints once it can speak: enough to hear it with one more command."""

import shutil
import sys
from pathlib import Path
from typing import Any

import sqlalchemy

from vartalaap.accounts.keys import all_keys, create_key
from vartalaap.ports import host_and_port

EXAMPLE = '{"text": "Callback नौ चार पर करें।", "voice": "saanvi"}'
PLAYERS = ("ffplay -nodisp -autoexit -loglevel error -i -", "aplay -q", "play -q -t wav -")


def welcome(
    address: tuple[Any, ...], accounts: sqlalchemy.Engine, streams: int, about_engine: str, first_key: bool
) -> str:
    """With `first_key`, it makes one if there has never been any."""
    url = f"http://{host_and_port(*address[:2])}"
    if not first_key or all_keys(accounts):
        key = "$VARTALAAP_API_KEY"
        about_key = f"To make an API key: export VARTALAAP_API_KEY=$({_command()} keys create)"
    else:
        key = create_key(accounts, name="first")
        about_key = f"Your API key, shown only this once: {key}"
    player = installed_player()
    return (
        f"Vartalaap is ready at {url}\nStreams at once: {streams}\n{about_engine}\n\n"
        f"{about_key}\n\n"
        f"""curl -sN {url}/v1/tts -H "x-api-key: {key}" -H 'content-type: application/json' """
        f"-d '{EXAMPLE}' {f'| {player}' if player else '-o hello.wav'}\n"
    )


def installed_player() -> str | None:
    """A command that plays a WAV file from its standard input."""
    return next((player for player in PLAYERS if shutil.which(player.split()[0])), None)


def _command() -> str:
    return "vartalaap" if shutil.which("vartalaap") else str(Path(sys.executable).with_name("vartalaap"))
