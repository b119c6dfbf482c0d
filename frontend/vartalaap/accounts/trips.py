"""What a request gets when the database is slow or gone."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import sqlalchemy as sa

from vartalaap.accounts.database import cause
from vartalaap.errors import ApiError

logger = logging.getLogger(__name__)

PATIENCE_S = 3.0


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
