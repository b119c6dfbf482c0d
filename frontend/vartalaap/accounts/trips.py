"""What a request gets when the database is slow or gone."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar

import sqlalchemy as sa

from vartalaap.accounts.database import cause
from vartalaap.errors import ApiError

logger = logging.getLogger(__name__)

T = TypeVar("T")

PATIENCE_S = 3.0
THREADS = 4


class Errands:
    """Runs queries on threads of their own, so that a database that hangs holds up nothing else."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._threads = ThreadPoolExecutor(THREADS, "errands")

    def run(self, query: Callable[..., T], *arguments: object) -> asyncio.Future[T]:
        """The query's first argument is the engine."""
        return asyncio.wrap_future(self._threads.submit(query, self._engine, *arguments))


class Wait:
    """How long something has been asked of the database without success."""

    def __init__(self) -> None:
        self._since = math.inf

    def begin(self) -> None:
        self._since = min(self._since, time.monotonic())

    def end(self) -> None:
        self._since = math.inf

    @property
    def is_overlong(self) -> bool:
        return time.monotonic() - self._since > PATIENCE_S


@asynccontextmanager
async def database_trip() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(PATIENCE_S):
            yield
    except (sa.exc.SQLAlchemyError, TimeoutError) as error:
        logger.error("the accounts database failed: %s", cause(error))
        raise unavailable() from None


def unavailable() -> ApiError:
    return ApiError(503, "the accounts database is unavailable; retry", retry_after=1)
