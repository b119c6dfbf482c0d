"""Errors whose messages are written for callers and operators."""

import logging
import traceback

import msgspec

logger = logging.getLogger(__name__)


class ApiError(Exception):
    """Why a request is refused or has failed. The message goes to the caller as it stands."""

    def __init__(self, status: int, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.retry_after = retry_after

    def bare(self) -> "ApiError":
        """A copy to keep: a raised error's traceback holds on to the whole message that caused it."""
        return ApiError(self.status, self.message, self.retry_after)


class Timeout(ApiError):
    def __init__(self) -> None:
        super().__init__(500, "timeout")


class WorkerGone(ApiError):
    def __init__(self) -> None:
        super().__init__(500, "worker gone")


def internal_error(error: Exception) -> ApiError:
    """Logs where a fault of ours arose, but not its message, which could quote the caller's text."""
    logger.error("%s at:\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return ApiError(500, "internal error")


def field_and_problem(error: msgspec.ValidationError) -> tuple[str, str]:
    problem, _, field = str(error).partition(" - at `$.")
    return field.rstrip("`"), problem


class SetupError(Exception):
    """Something the operator must put right. The message says what to do."""
