"""Ways to read the API's answers."""

import subprocess
import time

import numpy as np

RATE = 24_000


def samples_of(pcm):
    return np.frombuffer(pcm, "<i2") / np.float32(32768)


def spoken(api, text, **fields):
    response = api.post(**{"text": text, "voice": "kiara", "format": "pcm16", "seed": 1} | fields)
    assert response.status_code == 200, response.text
    return response.content


def decoded(data):
    """Any container, as ffmpeg reads it."""
    command = ["ffmpeg", "-v", "error", "-i", "-", "-f", "s16le", "-ar", str(RATE), "-"]
    return samples_of(subprocess.run(command, input=data, capture_output=True, check=True).stdout)


def refusal(response):
    assert response.headers["content-type"] == "application/json"
    assert list(response.json()) == ["error"]
    return response.status_code, response.json()["error"]


def events(items, *kinds):
    return [item for item in items if isinstance(item, dict) and item["type"] in kinds]


def frames(items):
    return [item for item in items if isinstance(item, bytes)]


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
