"""Errors whose messages are written for callers and operators."""


class ApiError(Exception):
    """Why a request is refused or has failed. The message goes to the caller as it stands."""

    def __init__(self, status: int, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.retry_after = retry_after


class SetupError(Exception):
    """Something the operator must put right. The message says what to do."""
