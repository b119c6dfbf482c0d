"""Runs the tests of `clients/` in their own environment, against this suite's server."""

import os
import subprocess
from pathlib import Path

import pytest

CLIENTS = Path(__file__).parents[2] / "clients"
PYTHON = CLIENTS.parent / ".venv-clients" / "bin" / "python"


@pytest.mark.parametrize("file", sorted(CLIENTS.glob("tests/test_*.py")), ids=lambda file: file.stem)
def test_passes(api, file):
    server = {"VARTALAAP_URL": api.url, "VARTALAAP_API_KEY": api.key, "PYTHONPATH": str(CLIENTS)}
    subprocess.run(
        [PYTHON, "-m", "pytest", file], cwd=CLIENTS, env=os.environ | server, check=True, timeout=600
    )
