"""A run's figures, as a table, as JSON and as plots."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from tabulate import tabulate

from perf.load.clients import Record
from perf.load.traffic import RAMP_SECONDS, Traffic

PERCENTILES = (50, 95, 99)


class Summary(msgspec.Struct):
    traffic: str
    served: int
    first_audio_ms: dict[str, float]
    stalls: int
    refused: int
    slowest_refusal_s: float
    failures: dict[str, int]
    audio_s_per_s: float


def summarise(traffic: Traffic, record: Record) -> Summary:
    firsts = _first_audio_ms(record)
    refusals = [call.refused_after_s for call in record.calls if call.refused_after_s is not None]
    return Summary(
        str(traffic),
        len(firsts),
        {f"p{rank}": round(float(np.percentile(firsts, rank)), 1) for rank in PERCENTILES if firsts},
        sum(call.stalled for call in record.calls),
        len(refusals),
        round(max(refusals, default=0), 2),
        dict(Counter(call.failure for call in record.calls if call.failure)),
        round(float(np.mean([record.audio_s[second] for second in range(RAMP_SECONDS, traffic.seconds)])), 1),
    )


def table(summaries: Sequence[Summary]) -> str:
    rows = [
        {
            "traffic": summary.traffic,
            "served": summary.served,
            **{f"{rank} ms": value for rank, value in summary.first_audio_ms.items()},
            "stalls": summary.stalls,
            "503s": summary.refused,
            "slowest 503, s": summary.slowest_refusal_s,
            "failed": sum(summary.failures.values()),
            "audio s/s": summary.audio_s_per_s,
        }
        for summary in summaries
    ]
    return tabulate(rows, headers="keys", tablefmt="github")


def save(folder: Path, summaries: Sequence[Summary], records: Sequence[Record]) -> None:
    # Slow to import, and only this needs it.
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogFormatter

    figure = Figure(figsize=(12, 8), layout="constrained")
    spread, over_time, throughput, faults = figure.subplots(2, 2).flat
    for summary, record in zip(summaries, records, strict=True):
        firsts = _first_audio_ms(record)
        asked = [call.asked_at - record.started_at for call in record.calls if call.first_audio_s is not None]
        spread.plot(sorted(firsts), np.linspace(0, 100, len(firsts)), label=summary.traffic)
        over_time.plot(asked, firsts, ".", markersize=2)
        throughput.plot([record.audio_s[second] for second in range(max(record.audio_s, default=0) + 1)])
    places = np.arange(len(summaries))
    faults.bar(places - 0.2, [summary.stalls for summary in summaries], 0.4, label="stalls", color="black")
    faults.bar(places + 0.2, [summary.refused for summary in summaries], 0.4, label="503s", color="grey")
    faults.set(
        ylabel="calls", ylim=(0, None), xticks=places, xticklabels=[each.traffic for each in summaries]
    )
    spread.set(xlabel="first audio, ms", ylabel="% of calls", xscale="log")
    over_time.set(xlabel="seconds", ylabel="first audio, ms", yscale="log")
    throughput.set(xlabel="seconds", ylabel="audio seconds per second", ylim=(0, None))
    for axis in (spread.xaxis, over_time.yaxis):
        axis.set(major_formatter=LogFormatter(), minor_formatter=LogFormatter(minor_thresholds=(2, 0.5)))
    spread.legend()
    faults.legend()
    folder.mkdir(parents=True, exist_ok=True)
    figure.savefig(folder / "load.png")
    (folder / "load.json").write_bytes(msgspec.json.format(msgspec.json.encode(summaries)))


def _first_audio_ms(record: Record) -> list[float]:
    return [call.first_audio_s * 1000 for call in record.calls if call.first_audio_s is not None]
