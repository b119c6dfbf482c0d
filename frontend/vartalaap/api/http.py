"""Request bodies in, errors out."""

import asyncio
from typing import Any

import msgspec
from litestar import Request, Response
from litestar.exceptions import HTTPException, ValidationException

from vartalaap.errors import ApiError, internal_error
from vartalaap.request import MAX_MESSAGE_BYTES, read_fields

HttpRequest = Request[Any, Any, Any]

# How long a client may leave us waiting for it to write or to read. A client that reads in real time
# wakes us only when the kernel's buffers have drained, which can take a minute.
IDLE_SECONDS = 120


class ErrorBody(msgspec.Struct):
    error: str


async def body_fields(request: HttpRequest) -> dict[str, Any]:
    try:
        async with asyncio.timeout(IDLE_SECONDS):
            return read_fields(await request.body())
    except TimeoutError:
        raise ApiError(408, f"the request body did not arrive within {IDLE_SECONDS} s") from None


def error_response(_: object, cause: Exception) -> Response[ErrorBody]:
    error = _as_api_error(cause)
    headers = {"retry-after": str(error.retry_after)} if error.retry_after else {}
    if isinstance(cause, HTTPException):
        headers |= cause.headers or {}
    return Response(
        ErrorBody(error.message), status_code=error.status, headers=headers, media_type="application/json"
    )


def _as_api_error(cause: Exception) -> ApiError:
    match cause:
        case ApiError():
            return cause
        case ValidationException(extra=[{"key": parameter, "message": problem}, *_]):
            return ApiError(400, f"{parameter}: {problem}")
        case HTTPException(status_code=413):
            return ApiError(413, f"request body larger than {MAX_MESSAGE_BYTES} bytes")
        case HTTPException():
            return ApiError(cause.status_code, cause.detail.lower())
    return internal_error(cause)
