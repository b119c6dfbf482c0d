"""Schemathesis on our OpenAPI document. The engine is scripted, as real utterances would take minutes."""

import subprocess
import sys
from pathlib import Path

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_input_yields_a_500_or_an_undocumented_answer(scripted, tmp_path):
    command = [Path(sys.executable).with_name("schemathesis"), "run", scripted.url + "/openapi.json"]
    options = [
        "--checks",
        CHECKS,
        "--max-examples",
        "150",
        "--seed",
        "1",
        "--phases",
        "examples,coverage,fuzzing",
    ]
    result = subprocess.run(
        [*command, *options, "--header", f"x-api-key: {scripted.key}"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout
    assert scripted.get("/v1/usage").json()["entries"], "no generated request was ever spoken"
