"""Where callers put their keys."""

from typing import Any

from litestar import WebSocket
from litestar.connection import ASGIConnection

from vartalaap.accounts.keys import Key
from vartalaap.errors import ApiError
from vartalaap.service import Service

Connection = ASGIConnection[Any, Any, Any, Any]


def service_of(connection: Connection) -> Service:
    service: Service = connection.app.state.service
    return service


async def authenticate(connection: Connection) -> Key:
    return await service_of(connection).ledger.authenticate(secret_of(connection))


def secret_of(connection: Connection) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    secret = connection.headers.get("x-api-key") or (token if scheme.lower() == "bearer" else "")
    # Browsers can set no headers on a socket. Anywhere else, a key in the URL would only leak.
    if not secret and isinstance(connection, WebSocket):
        secret = connection.query_params.get("api_key", "")
    if not secret.strip():
        raise ApiError(401, "missing x-api-key")
    return secret.strip()
