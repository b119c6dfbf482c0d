"""The service under test, through its public API and one request at a time."""

import time
from typing import Any

import httpx
import msgspec
import numpy as np

from perf.judges.clip import Clip

ATTEMPTS = 10


class Voice(msgspec.Struct, frozen=True):
    id: str
    language: str
    gender: str
    styles: tuple[str, ...]


class Service:
    def __init__(self, url: str, key: str) -> None:
        self._client = httpx.Client(base_url=url, headers={"x-api-key": key}, timeout=130)

    def voices(self) -> list[Voice]:
        return msgspec.convert(self._request("GET", "/v1/voices").json()["voices"], list[Voice])

    def speak(self, voice: Voice, text: str, options: dict[str, Any]) -> Clip:
        body = {"text": text, "voice": voice.id, "format": "pcm16", "seed": 1, **options}
        pcm = self._request("POST", "/v1/tts", body).content
        return np.frombuffer(pcm, "<i2") / np.float32(32768)

    def normalize(self, voice: Voice, text: str) -> str:
        return str(
            self._request("POST", "/v1/normalize", {"text": text, "voice": voice.id}).json()["normalized"]
        )

    def _request(self, method: str, path: str, body: dict[str, Any] | None = None) -> httpx.Response:
        for _ in range(ATTEMPTS):
            response = self._client.request(method, path, json=body)
            if response.status_code != httpx.codes.SERVICE_UNAVAILABLE:
                break
            time.sleep(float(response.headers.get("retry-after", 1)))
        if response.is_error:
            raise httpx.HTTPError(f"{method} {path} gave {response.status_code}: {response.text}")
        return response
