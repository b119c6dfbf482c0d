"""Request bodies in, errors out."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, Self, TypeVar

import msgspec
from litestar import Request, Response
from litestar.exceptions import HTTPException, NotFoundException, ValidationException

from vartalaap.accounts.keys import Key
from vartalaap.api.auth import Connection, service_of
from vartalaap.errors import ApiError, Draining, field_and_problem, internal_error
from vartalaap.request import MAX_MESSAGE_BYTES, read_fields

HttpRequest = Request[Any, Any, Any]
S = TypeVar("S", bound=msgspec.Struct)

# How long a client may leave us waiting for it to write or to read. One that reads in real time makes room
# only when its own buffers have drained, which can take a minute.
IDLE_SECONDS = 120
# About what a request takes, beside its body.
REQUEST_BYTES = 1 << 15


class ErrorBody(msgspec.Struct, omit_defaults=True):
    error: str
    detail: str | None = None

    @classmethod
    def of(cls, error: ApiError) -> Self:
        return cls(error.message, error.detail)


async def body_fields(request: HttpRequest, key: Key) -> dict[str, Any]:
    return read_fields(await body_bytes(request, key))


async def body_bytes(request: HttpRequest, key: Key) -> bytes:
    """Unlike `request.body()`, it leaves no copy behind for as long as the answer takes."""
    body = bytearray()
    with service_of(request).quotas.memory(key, REQUEST_BYTES) as holding:
        try:
            async with asyncio.timeout(IDLE_SECONDS):
                async for piece in request.stream():
                    holding.add(len(piece))
                    holding.check()
                    body += piece
        except TimeoutError:
            raise ApiError(408, f"the request body did not arrive within {IDLE_SECONDS} s") from None
        except HTTPException as error:
            if error.status_code == 413:
                raise ApiError(413, f"request body larger than {MAX_MESSAGE_BYTES} bytes") from None
            raise ApiError(400, "the request body is incomplete") from None
    return bytes(body)


def typed(fields: dict[str, Any], kind: type[S]) -> S:
    """For bodies whose refusals the API does not word for us."""
    try:
        # Through UTF-8, which no lone surrogate can pass.
        return msgspec.json.decode(msgspec.json.encode(fields), type=kind)
    except msgspec.ValidationError as error:
        raise ApiError(400, ": ".join(filter(None, field_and_problem(error)))) from None
    except (UnicodeEncodeError, RecursionError):
        raise ApiError(400, "invalid JSON: has a lone surrogate, or is nested too deeply") from None


def page_file(files: Mapping[str, tuple[bytes, str]], name: str, policy: str) -> Response[bytes]:
    """One of a page's files, each given with its media type, under that content security policy."""
    if name not in files:
        raise NotFoundException
    content, media_type = files[name]
    headers = {
        "content-security-policy": policy,
        "x-content-type-options": "nosniff",
        # After an upgrade, a new page must not meet old scripts.
        "cache-control": "no-cache",
    }
    return Response(content, media_type=media_type, headers=headers)


def encoded(headers: Mapping[str, str]) -> list[tuple[bytes, bytes]]:
    return [(name.encode(), value.encode()) for name, value in headers.items()]


def error_response(
    connection: Connection, cause: Exception, shape: Callable[[ApiError], msgspec.Struct] = ErrorBody.of
) -> Response[Any]:
    error = _as_api_error(cause)
    headers = dict(cause.headers or {}) if isinstance(cause, HTTPException) else {}
    if request_id := connection.state.get("request_id"):
        headers["x-request-id"] = request_id.strip()
    if error.retry_after:
        headers["retry-after"] = str(error.retry_after)
    if isinstance(error, Draining):
        headers["connection"] = "close"
    return Response(shape(error), status_code=error.status, headers=headers, media_type="application/json")


def _as_api_error(cause: Exception) -> ApiError:
    match cause:
        case ApiError():
            return cause
        case ValidationException(extra=[{"key": parameter, "message": problem}, *_]):
            return ApiError(400, f"{parameter}: {problem}")
        case HTTPException():
            return ApiError(cause.status_code, cause.detail.lower())
    return internal_error(cause)
