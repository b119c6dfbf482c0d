"""`python -m perf.gpu`: the service on a GPU beside plain torch, and whether it sounds right."""

import os
import re
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import requests
from numpy.typing import NDArray
from tabulate import tabulate

from perf.gpu.plain import PlainTorch, chunks_of, published_networks
from perf.load.report import save, summarise, table
from perf.load.traffic import RAMP_SECONDS, Traffic, drive
from perf.local_server import Api, LocalServer
from perf.log_mel import log_mel_distance
from perf.texts import Line, sentences
from vartalaap.downloads import weights_file
from vartalaap.errors import SetupError
from vartalaap.settings import Settings
from vartalaap.voices.voice import load_voices
from vartalaap_engine.contract import NETWORKS
from vartalaap_export.gpu.device import gpu_name
from vartalaap_export.gpu.precision import Halved
from vartalaap_export.served import load_networks
from vartalaap_export.weights import load_kokoro

# At the median, since a duration that rounds the other way puts the rest of its sentence out of step.
MOST_LOG_MEL_DB = 1.0


class Plan(NamedTuple):
    lines: Sequence[Line]
    # How many of the lines are also spoken in fp32 on the CPU.
    compared: int
    loads: Sequence[tuple[str, int]]
    seconds: int
    plain_rows: Sequence[int]
    plain_repeats: int


PLANS = {
    "cuda": Plan(
        sentences(),
        9,
        [("callers", 1), ("callers", 64), ("callers", 256), ("listeners", 1000)],
        15,
        [1, 8, 32],
        3,
    ),
    # Shows only that the script works.
    "cpu": Plan(sentences()[:2], 2, [("callers", 1)], RAMP_SECONDS + 2, [2], 1),
}


def hear(api: Api, lines: Sequence[Line]) -> tuple[list[NDArray[np.float32]], list[float]]:
    """Each line's samples, and the milliseconds that the engine took to its first."""
    sounds, engine_ms = [], []
    for line in lines:
        *messages, end = api.exchange(**line._asdict(), format="pcm16", postfx=False, temperature=0)
        frames = b"".join(message for message in messages if isinstance(message, bytes))
        sounds.append(np.frombuffer(frames, "<i2").astype(np.float32) / 32768)
        engine_ms.append(end["ttfa_ms"])
    return sounds, engine_ms


def where_time_went(server: LocalServer) -> str:
    metrics = requests.get(f"http://127.0.0.1:{server.settings['metrics_port']}/metrics", timeout=30).text

    def total(name: str, model: str) -> float:
        return float(
            re.findall(rf'^nv_inference_{name}{{.*model="{model}".* (\S+)$', metrics, re.MULTILINE)[0]
        )

    rows = [
        {
            "network": model.name,
            "calls": (calls := total("request_success", model.name)),
            "rows a batch": total("count", model.name) / total("exec_count", model.name),
            "queue ms": total("queue_duration_us", model.name) / calls / 1000,
            "call ms": total("request_duration_us", model.name) / calls / 1000,
        }
        for model in NETWORKS
    ]
    return tabulate(rows, headers="keys", tablefmt="github", floatfmt=".1f")


def measure_service(plan: Plan, device: str, backend: str, out: Path | None) -> list[NDArray[np.float32]]:
    with tempfile.TemporaryDirectory() as home:
        server, started = LocalServer(Path(home), {"device": device, "backend": backend}), time.monotonic()
        with server.running():
            print(f"\nThe service, ready in {time.monotonic() - started:.0f} s", flush=True)
            api = server.new_client()
            sounds, engine_ms = hear(api, plan.lines)
            print(f"First audio in the engine, one caller: p50 {np.median(engine_ms):.1f} ms\n")
            loads = [Traffic(kind, amount, plan.lines, plan.seconds, True, 0) for kind, amount in plan.loads]
            cores = len(os.sched_getaffinity(0))
            records = [drive(api.url, api.key, load, max(1, min(cores // 4, load.amount))) for load in loads]
            summaries = list(map(summarise, loads, records))
            print(table(summaries), where_time_went(server), sep="\n\n", flush=True)
    if out:
        save(out, summaries, records)
    return sounds


def measure_plain_torch(plan: Plan, settings: Settings, device: str) -> None:
    networks = published_networks(load_kokoro(weights_file(settings)))
    plain = PlainTorch({model.name: Halved(model, networks[model.name]) for model in NETWORKS}, device)
    voices = load_voices(settings)
    chunks = [chunk for line in plan.lines for chunk in chunks_of(line, voices)]
    print("\nThe published Kokoro in plain torch, in half precision and with no server")
    for rows in plan.plain_rows:
        seconds, speed = plain.timed(chunks * plan.plain_repeats, rows)
        print(f"{rows} at once: first audio p50 {seconds * 1000:.1f} ms, {speed:.1f} audio s/s", flush=True)


def sound_distance(plan: Plan, settings: Settings, sounds: Sequence[NDArray[np.float32]]) -> float:
    exact, voices = PlainTorch(load_networks(weights_file(settings)), "cpu"), load_voices(settings)
    distances = []
    for number in np.linspace(0, len(sounds) - 1, plan.compared, dtype=int):
        expected = np.concatenate(exact.speak(chunks_of(plan.lines[number], voices)))
        length = min(len(expected), len(sounds[number]))
        distances.append(log_mel_distance(expected[:length], sounds[number][:length]))
    median = float(np.median(distances))
    print(f"\nLog-mel distance from fp32 on the CPU: median {median:.2f} dB, most {max(distances):.2f} dB")
    return median


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--device", type=click.Choice(list(PLANS)), default="cuda", help="cpu runs a short form.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Gets load.png and load.json.")
def main(device: str, out: Path | None) -> None:
    try:
        settings, plan = Settings.from_environment(), PLANS[device]
        backend = settings.backend or "torch"
        print(f"{gpu_name() if device == 'cuda' else 'CPU'}, {backend}", flush=True)
        sounds = measure_service(plan, device, backend, out)
        measure_plain_torch(plan, settings, device)
        if not sound_distance(plan, settings, sounds) <= MOST_LOG_MEL_DB:
            raise click.ClickException("The service does not sound like the fp32 definition.")
    except SetupError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
