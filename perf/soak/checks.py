"""What the service holds as the soak goes on, and what it has charged and still holds at the end."""

import asyncio
import statistics
from collections.abc import Iterator, Mapping, Sequence
from contextlib import aclosing
from typing import Any, NamedTuple

import psutil
import requests
from prometheus_client.parser import text_string_to_metric_families

from perf.local_server import Api
from vartalaap.engine.fleet import Fleet

MOST_MEGABYTES = 1500


class Footprint(NamedTuple):
    """Of all its processes. Memory is PSS, which counts a shared page once."""

    megabytes: float
    threads: float
    files: float


# From the middle third of a run to the last. A thread pool or a buffer may still find a new peak.
MOST_GROWTH = Footprint(megabytes=20, threads=4, files=8)


def footprint(processes: Sequence[psutil.Process]) -> Footprint:
    return Footprint(
        round(sum(each.memory_full_info().pss for each in processes) / 1e6),
        sum(each.num_threads() for each in processes),
        sum(each.num_fds() for each in processes),
    )


def thirds(samples: Sequence[Footprint]) -> list[Footprint]:
    """The medians of each third of a run."""
    parts = (samples[len(samples) * part // 3 : len(samples) * (part + 1) // 3] for part in range(3))
    return [Footprint(*map(statistics.median, zip(*part, strict=True))) for part in parts]


def growth_faults(samples: Sequence[Footprint]) -> Iterator[str]:
    _, middle, last = thirds(samples)
    for name, before, after, most in zip(Footprint._fields, middle, last, MOST_GROWTH, strict=True):
        if after > before + most:
            yield f"{name} did not level off: from {before:g} to {after:g}"
    if (peak := max(sample.megabytes for sample in samples)) >= MOST_MEGABYTES:
        yield f"the service took {peak} MB"


def whole_usage(api: Api) -> dict[str, Any]:
    usage = page = api.get("/v1/usage", limit=1000).json()
    while page["next_cursor"]:
        page = api.get("/v1/usage", limit=1000, cursor=page["next_cursor"]).json()
        usage["entries"] += page["entries"]
    return usage


def credit_faults(usage: dict[str, Any], prices: Mapping[str, range], credits: int) -> Iterator[str]:
    unpaid = dict(prices)
    for entry in usage["entries"]:
        if entry["characters"] not in unpaid.pop(entry["request_id"], ()):
            yield f"a wrong or second charge: {entry}"
    if unpaid:
        yield f"{len(unpaid)} utterances were not charged"
    left = credits - sum(entry["characters"] for entry in usage["entries"])
    if (usage["balance"], usage["reserved"]) != (left, 0):
        yield f"the balance is {usage['balance']} with {usage['reserved']} reserved, and should be {left}"


def read_metrics(port: int) -> dict[str, float]:
    page = requests.get(f"http://127.0.0.1:{port}/metrics", timeout=30).text
    samples = (sample for family in text_string_to_metric_families(page) for sample in family.samples)
    return {sample.name.removeprefix("vartalaap_"): sample.value for sample in samples}


def engine_streams(processes: Sequence[psutil.Process]) -> int:
    """By the engine's own word. Its address is private, and stands only in Triton's command line."""
    options = dict(word.partition("=")[::2] for process in processes for word in process.cmdline())

    async def ask() -> int:
        async with aclosing(Fleet(f"{options['--grpc-address']}:{options['--grpc-port']}")) as fleet:
            await fleet.surveyed()
            if not (models := fleet.answering()):
                raise SystemExit("The engine does not answer.")
            return sum(model.others for model in models)

    return asyncio.run(ask())
