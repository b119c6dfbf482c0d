"""What a format, the OpenAI route or a full dictionary adds to first audio, and how long `say` takes.

    python -m perf.with_server python -m perf.options_speed

The cases take turns on one connection, and each is compared with the plain request of its own round.
It replaces the key's dictionary.
"""

import os
import statistics
import subprocess
import time
from typing import Any

import click
import requests

from perf.local_server import COMMAND
from vartalaap.text.normalise.dictionary import MAX_ENTRIES

TEXT = "Hold on."
PLAIN = {"text": TEXT, "voice": "kiara", "format": "pcm16", "seed": 1}
OPENAI = {"input": TEXT, "voice": "alloy", "seed": 1}
CASES: dict[str, tuple[str, dict[str, Any]]] = {
    "pcm16": ("/v1/tts", PLAIN),
    **{name: ("/v1/tts", PLAIN | {"output_format": name}) for name in ("ulaw_8000", "pcm_22050", "mp3")},
    **{
        f"OpenAI {name}": ("/v1/audio/speech", OPENAI | {"response_format": name})
        for name in ("pcm", "flac", "aac")
    },
    "OpenAI pcm as events": ("/v1/audio/speech", OPENAI | {"response_format": "pcm", "stream_format": "sse"}),
}
# Entries that start as the text does are the dearest to rule out.
FULL = [{"word": f"hold {'o' * (1 + n % 50)}{n}", "say": "zor vain"} for n in range(MAX_ENTRIES)]


def first_bytes_ms(session: requests.Session, url: str, fields: dict[str, Any]) -> float:
    start = time.perf_counter()
    with session.post(url, json=fields, stream=True) as response:
        response.raise_for_status()
        arrivals = [time.perf_counter() for _ in response.iter_content(None)]
    return (arrivals[0] - start) * 1000


def say_seconds(url: str, key: str) -> float:
    start = time.perf_counter()
    command = [str(COMMAND), "say", TEXT, "--voice", "kiara", "--url", url]
    subprocess.run(command, env=os.environ | {"VARTALAAP_API_KEY": key}, check=True, capture_output=True)
    return time.perf_counter() - start


@click.command(help=__doc__)
@click.option("--url", required=True)
@click.option("--key", required=True)
@click.option("--rounds", default=15, show_default=True)
def main(url: str, key: str, rounds: int) -> None:
    session = requests.Session()
    session.headers["x-api-key"] = key

    def plain_with(entries: list[dict[str, str]]) -> float:
        session.put(url + "/v1/dictionary", json={"entries": entries}).raise_for_status()
        return first_bytes_ms(session, url + "/v1/tts", PLAIN)

    taken = [
        {name: first_bytes_ms(session, url + path, fields) for name, (path, fields) in CASES.items()}
        for _ in range(rounds)
    ]
    click.echo(f"pcm16: {statistics.median(turn['pcm16'] for turn in taken):.1f} ms at the median")
    added = {name: [turn[name] - turn["pcm16"] for turn in taken] for name in list(CASES)[1:]}
    added[f"{MAX_ENTRIES} entries"] = [plain_with(FULL) - plain_with([]) for _ in range(rounds)]
    for name, values in added.items():
        low, median, high = statistics.quantiles(values)
        click.echo(f"{name}: {median:+.1f} ms (quartiles {low:+.1f} and {high:+.1f})")
    click.echo(f"say: {statistics.median(say_seconds(url, key) for _ in range(5)):.2f} s from start to end")


if __name__ == "__main__":
    main()
