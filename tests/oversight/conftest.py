"""One server for all these tests: two workers with low limits, on real Triton with no-ops for networks."""

import time
from dataclasses import dataclass

import psutil
import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from perf.local_server import Api, LocalServer
from perf.no_ops.service import frontend_of, no_op_engine
from tests.api.reading import eventually
from vartalaap.accounts.database import database
from vartalaap.accounts.keys import create_key
from vartalaap.ports import free_port
from vartalaap.settings import Settings

LIMITS = {"max_streams": 16, "key_sockets": 24, "key_streams": 12, "key_megabytes": 8}


@dataclass
class Watched:
    server: LocalServer
    process: psutil.Process

    @property
    def monitor_url(self):
        return f"http://127.0.0.1:{self.server.settings['monitor_port']}"

    def new_client(self):
        with database(Settings(home=self.server.home)) as accounts:
            return Api(self.server.url, create_key(accounts))

    def scrape(self):
        return requests.get(self.monitor_url + "/metrics", timeout=30).text

    def metric(self, name, **labels):
        return sum(
            sample.value
            for family in text_string_to_metric_families(self.scrape())
            for sample in family.samples
            if sample.name == f"vartalaap_{name}" and labels.items() <= sample.labels.items()
        )

    def at_rest(self, name):
        """The metric's value once nothing is being spoken, and it has stopped changing."""
        last = None
        eventually(lambda: not self.metric("streams"), seconds=60)
        while (now := self.metric(name)) != last:
            last = now
            time.sleep(0.3)
        return now

    def megabytes(self):
        return sum(each.memory_info().rss for each in [self.process, *self.process.children()]) >> 20


@pytest.fixture(scope="session")
def watched(tmp_path_factory):
    home = tmp_path_factory.mktemp("watched")
    with (
        no_op_engine(home) as triton,
        frontend_of(triton, home, workers=2, monitor_port=free_port(), **LIMITS) as (server, process),
    ):
        yield Watched(server, psutil.Process(process.pid))


@pytest.fixture
def caller(watched):
    return watched.new_client()


@pytest.fixture(scope="session")
def neighbour(watched):
    return watched.new_client()
