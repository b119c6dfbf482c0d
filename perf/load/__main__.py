"""`python -m perf.load`: loads a server through its public API. Each number given is a run of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from perf.load.report import save, summarise, table
from perf.load.traffic import RAMP_SECONDS, Traffic, drive
from perf.local_server import Api, fresh_server
from perf.no_ops.service import no_op_service
from perf.texts import paragraph, sentences

PARAGRAPHS = [paragraph(voice, 400) for voice in ("saanvi", "ananya", "kiara")]
TEXTS = {"sentences": sentences(), "paragraphs": PARAGRAPHS, "mixed": sentences() + PARAGRAPHS * 3}
SLOWEST_REFUSAL_SECONDS = 2.0


def numbers(text: str) -> list[float]:
    amounts = [float(part) for part in text.split(",") if part.strip()]
    if not all(0 < amount < 1e6 for amount in amounts):
        raise ValueError("each must be above 0 and below a million")
    return amounts


@contextmanager
def target(url: str | None, key: str, no_ops: bool) -> Iterator[Api]:
    if url:
        yield Api(url, key)
    elif no_ops:
        with no_op_service(device="cuda") as (_, server, _):
            yield server.new_client()
    else:
        with fresh_server() as server:
            yield server.new_client()


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--url", help="The server.  [default: a fresh one on this machine]")
@click.option("--key", envvar="VARTALAAP_API_KEY", default="", help="[default: VARTALAAP_API_KEY]")
@click.option("--no-ops", is_flag=True, help="Give the fresh server no-ops for networks, at a GPU's pace.")
@click.option("--rates", type=numbers, default="", help="Poisson arrivals a second, such as 1,5,20.")
@click.option("--listeners", type=numbers, default="", help="Each plays in real time, and then asks again.")
@click.option("--callers", type=numbers, default="", help="Each asks again as soon as all has come.")
@click.option(
    "--pause", type=click.FloatRange(0), default=0.0, help="A listener's mean silence between turns."
)
@click.option("--socket", is_flag=True, help="Use the WebSocket and not REST.")
@click.option("--texts", type=click.Choice(list(TEXTS)), default="sentences")
@click.option("--seconds", type=click.IntRange(RAMP_SECONDS + 1), default=25, help="Of each run.")
@click.option("--processes", type=click.IntRange(1), default=1, help="To share the generator's own work.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Gets load.png and load.json.")
def main(
    url: str | None,
    key: str,
    no_ops: bool,
    rates: list[float],
    listeners: list[float],
    callers: list[float],
    pause: float,
    socket: bool,
    texts: str,
    seconds: int,
    processes: int,
    out: Path | None,
) -> None:
    plan = [
        Traffic(kind, amount, TEXTS[texts], seconds, socket, pause)
        for kind, amounts in [("rate", rates), ("listeners", listeners), ("callers", callers)]
        for amount in amounts
    ]
    if not plan:
        raise click.UsageError("Give --rates, --listeners or --callers.")
    if url and not key:
        raise click.UsageError("With --url, give --key or set VARTALAAP_API_KEY.")
    with target(url, key, no_ops) as api:
        records = [drive(api.url, api.key, traffic, processes) for traffic in plan]
    summaries = list(map(summarise, plan, records))
    print(table(summaries))
    if out:
        save(out, summaries, records)
    if failures := {failure for summary in summaries for failure in summary.failures}:
        raise SystemExit("Calls failed: " + "; ".join(sorted(failures)[:5]))
    if any(summary.stalls or summary.slowest_refusal_s > SLOWEST_REFUSAL_SECONDS for summary in summaries):
        raise SystemExit("A stream stalled, or a refusal was late.")


if __name__ == "__main__":
    main()
