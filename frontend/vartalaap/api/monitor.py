"""`GET /metrics`, for Prometheus. It needs no key, and so is served only on a port of its own."""

from litestar import Response, get
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.registry import Collector

from vartalaap.api.auth import service_of
from vartalaap.api.http import HttpRequest
from vartalaap.service import Service


class _Scrape(Collector):
    def __init__(self, service: Service) -> None:
        self._service = service

    def collect(self) -> list[Metric]:
        supply = self._service.engine.supply()
        readings = {"capacity_streams": supply.slots, "engines_up": supply.engines}
        return list(self._service.metrics.families(readings))


@get("/metrics")
async def metrics(request: HttpRequest) -> Response[bytes]:
    page = generate_latest(_Scrape(service_of(request)))
    return Response(page, headers={"content-type": CONTENT_TYPE_PLAIN_0_0_4})
