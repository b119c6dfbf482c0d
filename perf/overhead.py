"""`python -m perf.overhead`: what everything but the networks costs, with no-ops in their place.

CPU time is given for each process, in ms per second of audio. Unlike speed, it survives a busy machine.
"""

from collections import Counter

import click
import psutil
from tabulate import tabulate

from perf.load.report import summarise, table
from perf.load.traffic import Traffic, drive
from perf.no_ops.service import no_op_service
from perf.texts import sentences
from vartalaap_engine.pace import PACES

TARGET_AUDIO_SECONDS_PER_SECOND = 500


def parts_of(frontend: psutil.Process, triton: psutil.Process) -> dict[psutil.Process, str]:
    parts = {psutil.Process(): "generator", triton: "Triton"}
    parts |= dict.fromkeys([frontend, *frontend.children()], "frontend")
    return parts | {stub: "tts" if "/tts" in stub.cmdline()[1] else "no-ops" for stub in triton.children()}


def cpu_seconds(parts: dict[psutil.Process, str]) -> Counter[str]:
    seconds: Counter[str] = Counter()
    for process, name in parts.items():
        seconds[name] += sum(process.cpu_times()[:2])
    return seconds


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--pace", type=click.Choice(list(PACES)), default="cuda")
@click.option("--callers", type=click.IntRange(1), default=64)
@click.option("--workers", type=click.IntRange(1), default=1)
@click.option("--tts-instances", type=click.IntRange(1), default=1)
@click.option("--seconds", type=click.IntRange(5), default=20, help="On each interface.")
def main(pace: str, callers: int, workers: int, tts_instances: int, seconds: int) -> None:
    summaries, costs = [], []
    with no_op_service(workers, tts_instances=tts_instances, device=pace) as (triton, server, frontend):
        api = server.new_client()
        parts = parts_of(psutil.Process(frontend.pid), psutil.Process(triton.process.pid))
        for interface in ("REST", "WebSocket"):
            traffic = Traffic("callers", callers, sentences(), seconds, interface == "WebSocket")
            before = cpu_seconds(parts)
            record = drive(api.url, api.key, traffic)
            used = cpu_seconds(parts) - before
            summaries.append(summary := summarise(traffic, record))
            summary.traffic += f", {interface}"
            per_second = {name: 1000 * cpu / record.audio_s.total() for name, cpu in used.items()}
            costs.append({"CPU ms per audio s": interface, **per_second, "all": sum(per_second.values())})
    print(table(summaries), tabulate(costs, headers="keys", tablefmt="github", floatfmt=".2f"), sep="\n\n")
    if any(each.failures or each.audio_s_per_s < TARGET_AUDIO_SECONDS_PER_SECOND for each in summaries):
        raise SystemExit(f"Calls failed, or fewer than {TARGET_AUDIO_SECONDS_PER_SECOND} audio s/s came.")


if __name__ == "__main__":
    main()
