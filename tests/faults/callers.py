"""Callers who keep a server busy while something is done to it, and remember what they saw."""

import itertools
import json
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import requests
from websockets.exceptions import WebSocketException

from perf.local_server import answers
from tests.api.reading import eventually

SHORT = "Hold on, please."
# No machine has spoken it by the time that the fault comes.
ENDLESS = "This goes on for a long time. " * 60
FAILS_WITHIN_SECONDS = 5
RECOVERY_SECONDS = 90


class Call:
    """`outcome` is "end", "broken" for a connection that was lost, or the error that the server gave."""

    def __init__(self, api, text, over_socket):
        self.id, self.text = uuid.uuid4().hex, text
        self.is_heard, self.wants_out = threading.Event(), False
        self.outcome = self.over_at = self.port = None
        self._api, self._over_socket = api, over_socket

    def make(self):
        fields = {"text": self.text, "voice": "kiara", "request_id": self.id}
        try:
            outcome = self._on_socket(fields) if self._over_socket else self._by_rest(fields)
        except (OSError, WebSocketException):
            outcome = "broken"
        self.over_at, self.outcome = time.monotonic(), outcome

    def _on_socket(self, fields):
        with self._api.socket() as connection:
            self.port = connection.local_address[1]
            connection.send(json.dumps(fields))
            for item in answers(connection):
                if self.wants_out:
                    return "left"
                if isinstance(item, bytes):
                    self.is_heard.set()
        return item.get("error", "end")

    def _by_rest(self, fields):
        with self._api.post(**fields) as response:
            if not response.ok:
                return response.json()["error"]
            for _ in response.iter_content(4096):
                if self.wants_out:
                    return "left"
                self.is_heard.set()
        return "end"


class LiveCall(Call):
    """Its text is written as it goes, so it lasts for as long as the test wants."""

    def __init__(self, api, ends):
        super().__init__(api, "One moment.", over_socket=True)
        self.may_end = threading.Event() if ends else None

    def _on_socket(self, fields):
        with self._api.socket() as connection:
            connection.send(json.dumps(fields | {"type": "append"}))
            connection.send(json.dumps({"type": "flush", "request_id": self.id}))
            next(item for item in answers(connection) if isinstance(item, bytes))
            self.is_heard.set()
            if self.may_end:
                self.may_end.wait(RECOVERY_SECONDS)
                connection.send(json.dumps({"type": "end", "request_id": self.id}))
            *_, last = answers(connection)
        return last.get("error", "end")


class Load:
    def __init__(self, api, threads):
        self.api, self.calls, self.is_over = api, [], False
        self._threads = threads

    def begin(self, text=ENDLESS, over_socket=True):
        return self._begin(Call(self.api, text, over_socket))

    def begin_live(self, ends=True):
        return self._begin(LiveCall(self.api, ends))

    def _begin(self, call):
        """Returns once its audio flows."""
        self.calls.append(call)
        self._threads.submit(call.make)
        assert call.is_heard.wait(RECOVERY_SECONDS), call.outcome
        return call

    def chatter(self):
        for over_socket in itertools.cycle([False, True]):
            if self.is_over:
                return
            self.calls.append(call := Call(self.api, SHORT, over_socket))
            call.make()
            time.sleep(0.1)

    def wait_for_an_end(self):
        """Of a call that is yet to be made."""
        earlier = len(self.calls)
        eventually(lambda: any(call.outcome == "end" for call in self.calls[earlier:]), RECOVERY_SECONDS)

    def check_bills(self, entries):
        """A server that dies between writing a charge and telling of the end has charged for a whole call."""
        billed = Counter(entry["request_id"] for entry in entries)
        for call in self.calls:
            is_in_doubt = call.outcome == "left" or (call.outcome == "broken" and call.text == SHORT)
            assert billed[call.id] in ((0, 1) if is_in_doubt else (call.outcome == "end",)), call.outcome


@contextmanager
def under_load(api):
    with ThreadPoolExecutor(8) as threads:
        load = Load(api, threads)
        chatterers = [threads.submit(load.chatter) for _ in range(2)]
        try:
            load.wait_for_an_end()
            yield load
        finally:
            load.is_over = True
            for call in load.calls:
                call.wants_out = call.text != SHORT
    for chatterer in chatterers:
        chatterer.result()


def outcomes_soon(calls):
    """To be called at the moment of the fault."""
    since = time.monotonic()
    eventually(lambda: all(call.outcome for call in calls))
    seconds = max(call.over_at for call in calls) - since
    print(f"the streams failed after {seconds:.1f} s")
    assert seconds < FAILS_WITHIN_SECONDS
    return [call.outcome for call in calls]


def family_of(process):
    return [parent := psutil.Process(process.pid), *parent.children(recursive=True)]


def health(api):
    try:
        return api.get("/health").status_code
    except requests.ConnectionError:
        return None


def recovers(load):
    since = time.monotonic()
    eventually(lambda: health(load.api) == 200, RECOVERY_SECONDS)
    print(f"/health was green {time.monotonic() - since:.1f} s later")
    load.wait_for_an_end()


def usage(api):
    return api.get("/v1/usage", limit=1000).json()
