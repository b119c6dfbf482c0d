"""`python -m perf.perf_analyzer`: the engine alone, under NVIDIA's perf_analyzer, on real sentences.

What perf_analyzer prints for a streaming model is the time to the last response, and a throughput over
whole seconds. So every figure here is worked out from its export.
"""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import click
import msgspec
import numpy as np
from tabulate import tabulate

from perf.texts import sentences
from vartalaap.engine.client import Order, tts_inputs
from vartalaap.engine.endpoint import endpoint_at
from vartalaap.engine.launch import launch
from vartalaap.errors import SetupError
from vartalaap.ports import free_port
from vartalaap.settings import Settings
from vartalaap.text.script import prepare
from vartalaap.voices.voice import load_voices
from vartalaap_engine.contract import SAMPLE_RATE, TTS, ChunkInfo

# The last wheel to hold the program. Its own package needs a newer glibc than Debian 12's.
WHEEL = "tritonclient==2.51.0"
LIBRARIES = {"libcudart.so.12": "libcudart-*", "libb64.so.0d": "libb64-*"}
# Streams at once, and requests a second.
SWEEPS = {"cpu": ("1,2,4", "0.5,1"), "cuda": ("1,4,16,64", "25,100,400")}


class Outputs(msgspec.Struct):
    """The audio is in the export too, and is skipped."""

    chunk: list[int]


class Request(msgspec.Struct):
    """As exported. Times are in nanoseconds."""

    timestamp: int
    response_timestamps: list[int]
    response_outputs: list[Outputs]


class Experiment(msgspec.Struct):
    requests: list[Request]


class Export(msgspec.Struct):
    experiments: list[Experiment]


class Figures(NamedTuple):
    requests: int
    first_ms_p50: float
    first_ms_p95: float
    first_ms_p99: float
    last_ms_p50: float
    audio_s_per_s: float


def figures_of(export: bytes) -> Figures:
    requests = msgspec.json.decode(export, type=Export).experiments[0].requests
    sent = np.array([request.timestamp for request in requests])
    first, last = (np.array([request.response_timestamps[at] for request in requests]) for at in (0, -1))
    samples = 0
    for request in requests:
        chunks = [ChunkInfo(*outputs.chunk) for outputs in request.response_outputs]
        samples += sum({chunk.number: chunk.samples for chunk in chunks}.values())
    return Figures(
        len(requests),
        *np.percentile(first - sent, [50, 95, 99]) / 1e6,
        np.median(last - sent) / 1e6,
        samples / SAMPLE_RATE / ((last.max() - sent.min()) / 1e9),
    )


def installed_program(cache: Path) -> Path:
    """The wheel is unpacked and not installed, as it would pin an old protobuf."""
    program = cache / "perf_analyzer" / "perf_analyzer"
    if not program.exists():
        program.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=program.parent) as scratch:
            download = ["download", "--quiet", "--no-deps", "--dest", scratch, WHEEL]
            subprocess.run([sys.executable, "-m", "pip", *download], check=True)
            with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
                member = next(name for name in wheel.namelist() if name.endswith("/bin/perf_analyzer"))
                unpacked = Path(wheel.extract(member, scratch))
            unpacked.chmod(0o755)
            unpacked.replace(program)
    return program


def link_libraries(folder: Path) -> None:
    """Triton's package has the two that the program needs, under other names."""
    bundled = Path(importlib.util.find_spec("pytriton").origin).parents[1] / "nvidia_pytriton.libs"
    for name, pattern in LIBRARIES.items():
        (folder / name).symlink_to(next(bundled.glob(pattern)))


def input_data(settings: Settings) -> dict[str, Any]:
    voices, steps = load_voices(settings), []
    for line in sentences():
        voice = voices[line.voice]
        tensors = tts_inputs(Order(prepare(line.text, voice.recipe.language).chunks, voice))
        steps.append({name: {"content": x.ravel().tolist(), "shape": x.shape} for name, x in tensors.items()})
    return {"data": steps}


def measure(program: Path, folder: Path, address: str, load: list[str], count: int) -> Figures:
    export = folder / "export.json"
    export.unlink(missing_ok=True)
    command = [
        *(program, "-m", TTS.name, "-x", "1", "-i", "grpc", "-u", address, "--async", "--streaming", *load),
        *("--input-data", folder / "inputs.json", "--request-count", count, "--profile-export-file", export),
    ]
    environment = os.environ | {"LD_LIBRARY_PATH": str(folder), "no_grpc_proxy": "*"}
    result = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
    if result.returncode or not export.exists():
        raise SetupError(f"perf_analyzer failed: {result.stderr.partition('Usage:')[0]}")
    return figures_of(export.read_bytes())


@contextmanager
def engine_address(settings: Settings) -> Iterator[str]:
    if settings.engine_url:
        yield endpoint_at(settings.engine_url).address
        return
    own = msgspec.structs.replace(settings, host="127.0.0.1", port=free_port())
    with launch(own, on_tcp=True) as triton:
        triton.wait_until_ready()
        yield triton.address


def sweep(settings: Settings, streams: list[int], rates: list[float], requests: int) -> list[dict[str, Any]]:
    loads = {f"{n} at once": (["--concurrency-range", str(n)], max(requests, 3 * n)) for n in streams}
    for rate in rates:
        options = ["--request-rate-range", f"{rate}:{rate}", "--request-distribution", "poisson"]
        loads[f"{rate:g} a second"] = options, max(requests, round(rate))
    program = installed_program(settings.cache)
    with tempfile.TemporaryDirectory() as name, engine_address(settings) as address:
        folder = Path(name)
        link_libraries(folder)
        (folder / "inputs.json").write_text(json.dumps(input_data(settings)))
        # To warm the engine up.
        measure(program, folder, address, ["--concurrency-range", "1"], count=1)
        return [
            {"load": label, **measure(program, folder, address, *load)._asdict()}
            for label, load in loads.items()
        ]


@click.command()
@click.option("--concurrency", help="Streams at once, such as 1,4,16.")
@click.option("--rates", help="Requests a second, with Poisson arrivals, such as 0.5,2.")
@click.option(
    "--requests", type=click.IntRange(1), default=20, show_default=True, help="The fewest for a load."
)
def main(concurrency: str | None, rates: str | None, requests: int) -> None:
    """Starts an engine as `vartalaap engine` would, or uses the one at VARTALAAP_ENGINE_URL."""
    try:
        settings = Settings.from_environment()
        if not (concurrency or rates):
            concurrency, rates = SWEEPS[settings.device]
        streams = [click.IntRange(1)(part) for part in (concurrency or "").split(",") if part]
        per_second = [click.FloatRange(0, min_open=True)(part) for part in (rates or "").split(",") if part]
        rows = sweep(settings, streams, per_second, requests)
    except SetupError as error:
        raise click.ClickException(str(error)) from None
    print(tabulate(rows, headers="keys", tablefmt="github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
