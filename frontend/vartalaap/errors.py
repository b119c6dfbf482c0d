"""Errors whose messages are written for callers and operators."""

import logging
from typing import Self

import msgspec

logger = logging.getLogger(__name__)


class ApiError(Exception):
    """Why a request is refused or has failed. The message goes to the caller as it stands."""

    # More about the cause, where the API fixes the message.
    detail: str | None = None

    def __init__(self, status: int, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.retry_after = retry_after

    def bare(self) -> Self:
        """A copy to keep: a raised error's traceback holds on to the whole message that caused it."""
        copy = type(self).__new__(type(self), *self.args)
        vars(copy).update(vars(self))
        return copy


class Timeout(ApiError):
    def __init__(self) -> None:
        super().__init__(500, "timeout")


class WorkerGone(ApiError):
    def __init__(self) -> None:
        super().__init__(500, "worker gone")


class Draining(ApiError):
    def __init__(self) -> None:
        super().__init__(503, "the server is stopping; retry", retry_after=1)


def internal_error(error: Exception, request_id: str | None = None) -> ApiError:
    """Logs a fault of ours, and gives what the caller is told of it."""
    logger.error("internal error", exc_info=error, extra={"fields": {"request_id": request_id}})
    return ApiError(500, "internal error")


def field_and_problem(error: msgspec.ValidationError) -> tuple[str, str]:
    problem, _, field = str(error).partition(" - at `$.")
    return field.rstrip("`"), problem


class SetupError(Exception):
    """Something the operator must put right. The message says what to do."""
