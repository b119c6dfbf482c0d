import pytest

from perf.local_server import LocalServer

pytest.register_assert_rewrite("tests.faults.callers")


@pytest.fixture(scope="session")
def new_server(tmp_path_factory):
    def new_server(home=None, **settings):
        usual = {"workers": 1, "max_streams": 5}
        return LocalServer(home or tmp_path_factory.mktemp("home"), usual | settings)

    return new_server
