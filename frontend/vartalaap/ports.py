"""TCP ports: finding a free one, and saying why one cannot be had."""

import errno
import resource
import socket

from vartalaap.errors import SetupError


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def allow_many_connections() -> None:
    """Each is an open file, and the usual soft limit is 1,024."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def listen(host: str, port: int, shared: bool = False, setting: str = "VARTALAAP_PORT") -> socket.socket:
    """The kernel deals out the connections to a `shared` port among the processes that listen on it."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # As the kernel does by default, `::` takes IPv4 too.
        return socket.create_server(
            (host, port), family=family, reuse_port=shared, dualstack_ipv6=host == "::"
        )
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise SetupError(
                f"Port {port} is in use. Stop what is using it, or set {setting} to another."
            ) from None
        raise SetupError(
            f"Cannot listen on {host_and_port(host, port)}: {error}. Check the host and {setting}."
        ) from None
