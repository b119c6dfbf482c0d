import pytest

from perf.local_server import LocalServer
from vartalaap.downloads import weights_file
from vartalaap.settings import Settings
from vartalaap.voices.catalogue import CATALOGUE, read_recipes
from vartalaap.voices.published import load_published
from vartalaap.voices.voice import Voice

pytest_plugins = ["tests.postgres"]

# Fixed, so that no test depends on how fast or how busy the machine is.
MAX_STREAMS = 8


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The whole service, as `vartalaap serve` runs it."""
    server = LocalServer(tmp_path_factory.mktemp("home"), {"max_streams": MAX_STREAMS})
    with server.running():
        yield server


@pytest.fixture(scope="session")
def api(server):
    return server.new_client()


@pytest.fixture(scope="session")
def settings():
    return Settings.from_environment()


@pytest.fixture(scope="session")
def voices(settings):
    return {
        name: Voice(name, recipe, recipe.style_table(load_published(recipe.sources, settings)))
        for name, recipe in read_recipes(CATALOGUE).items()
    }


@pytest.fixture(scope="session")
def kokoro(settings):
    from vartalaap_export.weights import load_kokoro

    return load_kokoro(weights_file(settings))
