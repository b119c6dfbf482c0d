"""Judge a running service's voices, write a page to listen to, and fail if a figure is missed."""

import argparse
from pathlib import Path

import httpx

from perf.quality.delivery import check_expressions, check_speed_and_temperature
from perf.quality.levels import check_levels
from perf.quality.page import write_page
from perf.quality.panel import Panel
from perf.quality.plan import LEADING, Plan
from perf.quality.read_back import check_numbers
from perf.quality.service import Service
from perf.quality.stock import check_against_stock
from perf.quality.voices import PROMISED, check_clarity, check_counts, check_distinctness, check_naturalness

CHECKS = [
    check_counts,
    check_naturalness,
    check_distinctness,
    check_clarity,
    check_against_stock,
    check_expressions,
    check_speed_and_temperature,
    check_numbers,
    check_levels,
]


def report(service: Service, quick: bool, languages: list[str], folder: Path) -> None:
    plan = Plan(quick, service.voices(), languages)
    if not {voice.id for voice in plan.on_offer}.issuperset(LEADING):
        raise SystemExit(f"The report needs the voices {', '.join(LEADING)}.")
    panel = Panel(service)
    figures = []
    for check in CHECKS:
        for figure in check(panel, plan):
            print(figure, flush=True)
            figures.append(figure)
    print(f"Listen at {write_page(folder, figures, panel, plan)}")
    if missed := sum(not figure.met for figure in figures):
        raise SystemExit(f"{missed} of {len(figures)} figures missed.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m perf.quality", description=__doc__)
    parser.add_argument("--url", required=True, help="such as http://127.0.0.1:8000")
    parser.add_argument("--key", required=True)
    parser.add_argument("--quick", action="store_true", help="four voices and two sentences")
    parser.add_argument("--language", action="append", default=[], choices=PROMISED, help="may be repeated")
    parser.add_argument("--out", type=Path, default=Path("build/quality"), help="the page's folder")
    args = parser.parse_args()
    try:
        report(Service(args.url, args.key), args.quick, args.language, args.out)
    except httpx.HTTPError as error:
        raise SystemExit(f"The service at {args.url} failed: {error}") from None


if __name__ == "__main__":
    main()
