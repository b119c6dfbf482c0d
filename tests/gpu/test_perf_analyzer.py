import json

import pytest
from click.testing import CliRunner

from perf.perf_analyzer import figures_of, main


def test_perf_analyzer_sweeps_concurrency_and_rate(engine):
    options = ["--concurrency", "1", "--rates", "4", "--requests", "1"]
    result = CliRunner().invoke(main, options, env={"VARTALAAP_ENGINE_URL": engine}, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    header, _, *lines = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in result.stdout.splitlines()
    )
    rows = {line[0]: dict(zip(header[1:], map(float, line[1:]), strict=True)) for line in lines}
    assert {load: row["requests"] for load, row in rows.items()} == {"1 at once": 3, "4 a second": 4}
    for row in rows.values():
        assert 0 < row["first_ms_p50"] < row["last_ms_p50"]
        assert row["audio_s_per_s"] > 0


def test_perf_analyzer_figures_count_to_the_first_response():
    def request(sent_ms, *answers):
        return {
            "timestamp": sent_ms * 10**6,
            "response_timestamps": [at_ms * 10**6 for at_ms, _ in answers],
            "response_outputs": [{"chunk": [number, 24_000, 0, 0], "audio": [0.0]} for _, number in answers],
        }

    requests = [request(0, (10, 0), (50, 0), (200, 1)), request(100, (130, 0), (500, 0))]
    figures = figures_of(json.dumps({"experiments": [{"requests": requests}]}).encode())
    assert (figures.requests, figures.first_ms_p50, figures.last_ms_p50) == (2, 20, 300)
    assert figures.audio_s_per_s == pytest.approx(3 / 0.5)
