"""What watches over a frontend's callers and outlives any one of its workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from socket import socket

from vartalaap.errors import SetupError
from vartalaap.logs import never_waiting
from vartalaap.metrics import Metrics
from vartalaap.ports import listen
from vartalaap.quotas import Quotas
from vartalaap.settings import Settings


class Oversight:
    """Made before the workers are forked."""

    def __init__(self, settings: Settings) -> None:
        self.quotas = Quotas(settings)
        self.metrics = Metrics(settings.worker_count)
        self.monitor_port = settings.monitor_port
        self._monitor_host = settings.monitor_host
        if self.monitor_port in (settings.port, settings.metrics_port or 0):
            raise SetupError(
                "VARTALAAP_MONITOR_PORT must differ from VARTALAAP_PORT and VARTALAAP_METRICS_PORT."
            )
        if listener := self.listen_for_scrapes(shared=False):
            listener.close()

    @contextmanager
    def seat(self, worker: int) -> Iterator[None]:
        """Round the life of a worker. One that replaces another takes its number."""
        self.quotas.seat(worker)
        self.metrics.seat(worker)
        with never_waiting(on_drop=partial(self.metrics.add, "log_lines_dropped")):
            yield

    def listen_for_scrapes(self, shared: bool = True) -> socket | None:
        if self.monitor_port is None:
            return None
        return listen(self._monitor_host, self.monitor_port, shared, "VARTALAAP_MONITOR_PORT")
