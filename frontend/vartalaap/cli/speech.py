"""Gets speech for the command line: from the server that is running, or else from one started for it.

`unaided` is imported late, as loading it takes longer than a running server takes to speak.
"""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import httpx

from vartalaap.errors import ApiError, SetupError
from vartalaap.ports import host_and_port
from vartalaap.settings import Settings

KEY_FILE = "say.key"
TRIES_WHILE_BUSY = 10
# A whole file comes only when it is all spoken, for which the server allows itself 120 s.
PATIENCE = httpx.Timeout(130, connect=5)


@contextmanager
def speech(
    settings: Settings, fields: dict[str, Any], url: str | None, key: str
) -> Iterator[Iterator[bytes]]:
    if url and not key:
        raise SetupError(f"a key for {url} is needed: set VARTALAAP_API_KEY")
    if not key.isascii() or not key.isprintable():
        raise SetupError("VARTALAAP_API_KEY is not a key")
    with ExitStack() as stack:
        # A proxy has no business with a server on this machine.
        client = stack.enter_context(httpx.Client(timeout=PATIENCE, trust_env=bool(url)))
        if not (found := (url, key) if url else _running(client, settings, key)):
            from vartalaap.cli.unaided import own_server

            found = stack.enter_context(own_server(settings, fields, key))
        url, key = found
        try:
            yield stack.enter_context(_spoken(client, url.rstrip("/"), key, fields)).iter_bytes()
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise SetupError(f"no speech came from {url}: {error}") from None


@contextmanager
def _spoken(client: httpx.Client, url: str, key: str, fields: dict[str, Any]) -> Iterator[httpx.Response]:
    headers = {"x-api-key": key, "content-type": "application/json"}
    for tries_left in reversed(range(TRIES_WHILE_BUSY)):
        with client.stream("POST", url + "/v1/tts", content=json.dumps(fields), headers=headers) as response:
            if response.is_success and response.headers.get("content-type", "").startswith("audio/"):
                yield response
                return
            if response.status_code != 503 or not tries_left:
                raise ApiError(response.status_code, _refusal(response))
        time.sleep(1)


def _refusal(response: httpx.Response) -> str:
    try:
        body = json.loads(response.read())
        return str(body["error"]) + (f": {body['detail']}" if "detail" in body else "")
    except (ValueError, LookupError, TypeError):
        return f"{response.url} answered {response.status_code}, and not as Vartalaap does"


def _running(client: httpx.Client, settings: Settings, key: str) -> tuple[str, str] | None:
    """The address and a key of the server on this machine, if there is one that we can use."""
    url = f"http://{host_and_port(settings.host, settings.port)}"
    with suppress(httpx.HTTPError):
        # The port is a common one, and another program must get neither the key nor the text.
        if client.get(url + "/v1/voices", timeout=2).text.startswith('{"voices":[{"id":'):
            if key:
                return url, key
            # A server with another data folder knows none of ours.
            for own in filter(None, _own_keys(settings)):
                if client.get(url + "/v1/usage?limit=1", headers={"x-api-key": own}).is_success:
                    return url, own
    return None


def _own_keys(settings: Settings) -> Iterator[str]:
    """The one from last time, and then one that the database vouches for."""
    if (path := settings.home / KEY_FILE).exists():
        yield path.read_text().strip()
    from vartalaap.cli.unaided import kept_key

    yield kept_key(settings, path)
