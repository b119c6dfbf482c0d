"""What live text, timestamps, tags and a dictionary add to first audio, and how soon `cancel` is answered.

    python -m perf.live_speed

The engine's own time varies by more than the target and none of these touch it, so it is taken off.
"""

import json
import re
import sys
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import requests
from websockets.sync.client import ClientConnection

from perf.local_server import Api, answers, fresh_server
from perf.texts import paragraph
from vartalaap.text.live import LiveText
from vartalaap.text.normalise.dictionary import MAX_ENTRIES
from vartalaap.text.script import Reader, warm_up

MOST_ADDED_MS = 5
SLOWEST_CANCEL_MS = 20
ROUNDS = 5
CANCELS = 20
LINES = [("kiara", "Your code is 4829."), ("saanvi", "aapka OTP 4829 hai.")]
TAGGED = '<break time="100ms"/><say-as interpret-as="digits">4829</say-as>'


def send(socket: ClientConnection, **fields: Any) -> float:
    sent_at = time.perf_counter()
    socket.send(json.dumps({"request_id": "turn", "format": "pcm16"} | fields))
    return sent_at


def milliseconds_since(moment: float) -> float:
    return (time.perf_counter() - moment) * 1000


def frontend_ms(socket: ClientConnection, sent_at: float, live: bool = False) -> float:
    """From the message that lets speech start to the first audio, less the engine's share."""
    items = answers(socket)
    next(item for item in items if isinstance(item, bytes))
    waited = milliseconds_since(sent_at)
    if live:
        send(socket, type="end")
    *_, end = items
    return waited - float(end["ttfa_ms"])


def token_by_token(socket: ClientConnection, voice: str, text: str) -> float:
    for token in re.findall(r" ?\S{1,3}", text):
        send(socket, type="append", voice=voice, text=token)
        time.sleep(0.005)
    return frontend_ms(socket, send(socket, type="append", text=" "), live=True)


def first_audio(plain: ClientConnection, with_dictionary: ClientConnection) -> dict[str, float]:
    def whole(socket: ClientConnection, voice: str, text: str, **options: Any) -> float:
        return frontend_ms(socket, send(socket, voice=voice, text=text, **options))

    ways: dict[str, Callable[[str, str], float]] = {
        "an ordinary request": lambda voice, text: whole(plain, voice, text),
        "live text": lambda voice, text: token_by_token(plain, voice, text),
        "timestamps": lambda voice, text: whole(plain, voice, text, timestamps=True),
        "a break and forced digits": lambda voice, text: whole(plain, voice, text.replace("4829", TAGGED)),
        "a full dictionary": lambda voice, text: whole(with_dictionary, voice, text),
    }
    rounds = [[way(*line) for way in ways.values()] for line in LINES * ROUNDS]
    return dict(zip(ways, map(median, zip(*rounds, strict=True)), strict=True))


def cancel_ms(socket: ClientConnection) -> float:
    send(socket, voice="kiara", text=paragraph("kiara", 600).text)
    items = answers(socket)
    next(item for item in items if isinstance(item, bytes))
    sent_at = send(socket, type="cancel")
    next(item for item in items if isinstance(item, dict) and item["type"] == "cancelled")
    return milliseconds_since(sent_at)


def reading_ms(characters: int) -> float:
    """CPU time for a text that comes a character at a time."""
    text, live = paragraph("saanvi", characters).text, LiveText(Reader("hi-IN"))
    started = time.process_time()
    for length in range(len(text) + 1):
        while live.safe_passage(text[:length]):
            pass
    live.rest(text, closes=True)
    return (time.process_time() - started) * 1000


def fill_dictionary(api: Api) -> Api:
    entries = [{"word": f"code {number}x", "say": "code"} for number in range(MAX_ENTRIES)]
    requests.put(
        api.url + "/v1/dictionary", json={"entries": entries}, headers={"x-api-key": api.key}, timeout=30
    ).raise_for_status()
    return api


def main() -> None:
    with (
        fresh_server() as server,
        server.new_client().socket() as plain,
        fill_dictionary(server.new_client()).socket() as with_dictionary,
    ):
        medians = first_audio(plain, with_dictionary)
        cancels = [cancel_ms(plain) for _ in range(CANCELS)]
    ordinary = medians.pop("an ordinary request")
    print(f"an ordinary request: {ordinary:.1f} ms to first audio, besides the engine")
    for name, taken in medians.items():
        print(f"{name}: {taken - ordinary:+.1f} ms (target {MOST_ADDED_MS})")
    print(
        f"cancel: median {median(cancels):.1f} ms, slowest {max(cancels):.1f} ms (target {SLOWEST_CANCEL_MS})"
    )
    warm_up()
    for characters in (400, 4000):
        print(f"{characters} characters, one at a time: {reading_ms(characters):.0f} ms of CPU")
    sys.exit(max(medians.values()) - ordinary > MOST_ADDED_MS or max(cancels) > SLOWEST_CANCEL_MS)


if __name__ == "__main__":
    main()
