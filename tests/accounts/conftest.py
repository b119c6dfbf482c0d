import pytest

from tests.postgres import new_database
from vartalaap.accounts.database import database
from vartalaap.settings import Settings


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, tmp_path):
    url = new_database(request.getfixturevalue("postgres_url")) if request.param == "postgresql" else None
    return Settings(home=tmp_path / "home", database_url=url)


@pytest.fixture
def engine(settings):
    with database(settings) as engine:
        yield engine
