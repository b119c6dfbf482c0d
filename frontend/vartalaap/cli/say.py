"""`vartalaap say`."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from vartalaap.cli.speech import speech
from vartalaap.errors import ApiError, SetupError
from vartalaap.settings import Settings

FORMAT_OF_SUFFIX = {
    ".wav": "wav",
    ".mp3": "mp3",
    ".ogg": "opus",
    ".opus": "opus",
    ".pcm": "pcm16",
    ".ulaw": "ulaw_8000",
    ".alaw": "alaw_8000",
}
# Far more than a request may hold. It only keeps an endless pipe from being read for ever.
MOST_BYTES_READ = 100_000


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, writable=True, allow_dash=True),
    help=f"The file to write ({' '.join(FORMAT_OF_SUFFIX)}), or - for standard output.",
)
@click.option("--format", help="Any format or output_format of the API.  [default: by the suffix, or wav]")
@click.option("-v", "--voice", help="The voice, which decides the language.  [default: saanvi]")
@click.option("--style", help="excited, sad or whisper.")
@click.option("--speed", type=float, help="0.5 to 2.")
@click.option("--digits", help="For Hinglish voices: hi, mixed or en.")
@click.option("--profile", help="default or telephony.")
@click.option("--seed", type=int, help="The same seed gives the same speech.")
@click.option("--url", envvar="VARTALAAP_URL", help="A server elsewhere.  [default: VARTALAAP_URL]")
@click.pass_obj
def say(
    settings: Settings,
    /,
    words: tuple[str, ...],
    output: str | None,
    format: str | None,
    url: str | None,
    **options: Any,
) -> None:
    """Speak TEXT, or standard input, into a file, a pipe or the loudspeaker.

    It uses the running server, or else starts one for the while. VARTALAAP_API_KEY is optional.
    """
    # Exiting unwinds every `with`, and so stops a server of our own.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    file = None if output in (None, "-") else Path(str(output))
    if file and not file.parent.is_dir():
        raise SetupError(f"cannot write {file}: there is no folder {file.parent}")
    player = _player() if output is None and sys.stdout.isatty() else None
    fields = options | _format_fields(format, file) | {"text": _text(words), "stream": file is None}
    try:
        with speech(settings, fields, url, os.getenv("VARTALAAP_API_KEY", "").strip()) as audio:
            _deliver(audio, file, player)
    except ApiError as error:
        raise SetupError(error.message) from None


def _text(words: tuple[str, ...]) -> str:
    if words and words != ("-",):
        return " ".join(words)
    if not words and sys.stdin.isatty():
        raise click.UsageError("Give the text to say, as an argument or on standard input.")
    if len(data := sys.stdin.buffer.read(MOST_BYTES_READ + 1)) > MOST_BYTES_READ:
        raise SetupError("text longer than 4000 characters")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise SetupError("standard input is not UTF-8 text") from None


def _format_fields(format: str | None, file: Path | None) -> dict[str, str]:
    suffix = file.suffix.lower() if file else ""
    if not (chosen := format or FORMAT_OF_SUFFIX.get(suffix or ".wav")):
        raise SetupError(f"cannot write {suffix} files: use {', '.join(FORMAT_OF_SUFFIX)}, or give --format")
    return {"format" if chosen in ("wav", "pcm16", "opus") else "output_format": chosen}


def _player() -> list[str]:
    from vartalaap.welcome import installed_player  # late, as it loads the accounts

    if not (found := installed_player()):
        raise SetupError("there is no ffplay, aplay or play to hear it with: name a file, as in -o out.wav")
    return found.split()


def _deliver(audio: Iterable[bytes], file: Path | None, player: list[str] | None) -> None:
    if file:
        # Only once all of it has come, so that a failure leaves an earlier file as it was.
        whole = b"".join(audio)
        try:
            file.write_bytes(whole)
        except OSError as error:
            raise SetupError(f"cannot write {file}: {error.strerror}") from None
    elif player:
        if subprocess.run(player, input=b"".join(audio)).returncode:
            raise SetupError(f"{player[0]} could not play it: name a file, as in -o out.wav")
    else:
        for piece in audio:
            sys.stdout.buffer.write(piece)
            sys.stdout.buffer.flush()
