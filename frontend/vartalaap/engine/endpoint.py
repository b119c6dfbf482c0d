"""The engines' addresses, and waiting for one to answer."""

import time
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from tritonclient.grpc import InferenceServerClient
from tritonclient.utils import InferenceServerException

from vartalaap.errors import SetupError
from vartalaap.ports import host_and_port

# A GPU's graphs are captured as its models load.
START_SECONDS = 600
CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    # What callers say must not go to whatever proxy the environment names.
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # A machine that has lost power closes no connection. Triton minds pings only on an idle one.
    ("grpc.keepalive_time_ms", 20_000),
]


@dataclass
class Endpoint:
    """Engines that someone else runs."""

    # Several have commas between them.
    address: str

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self.has_stopped() and time.monotonic() < deadline:
            if any(map(_is_ready, self.address.split(","))):
                return
            time.sleep(0.05)
        raise SetupError(f"The engine did not start. {self.explain_failure()}")

    def has_stopped(self) -> bool:
        """For good. Another's engine may always come back."""
        return False

    def explain_failure(self) -> str:
        return f"Check that `vartalaap engine` runs at {self.address}, and see its output."

    def describe(self) -> str:
        return f"Engine: {self.address}"


def _is_ready(address: str) -> bool:
    with (
        suppress(InferenceServerException),
        InferenceServerClient(address, channel_args=CHANNEL_OPTIONS) as client,
    ):
        return bool(client.is_server_ready(client_timeout=5))
    return False


def endpoint_at(urls: str) -> Endpoint:
    return Endpoint(",".join(_address(url.strip()) for url in urls.strip(", ").split(",")))


def _address(url: str) -> str:
    if url.startswith("unix:"):
        return url
    with suppress(ValueError):
        parts = urlsplit(url if "://" in url else f"grpc://{url}")
        if parts.scheme in ("grpc", "http") and parts.hostname and parts.port:
            # As the resolver will, which cannot take an empty label or a long one.
            parts.hostname.encode("idna")
            return host_and_port(parts.hostname, parts.port)
    raise SetupError(
        "VARTALAAP_ENGINE_URL must be a host and a port without TLS, such as engine:8001, "
        "or several with commas between them."
    )
