"""Runs the examples of a page in docs/ as they stand there, against a test server.

Blocks fenced as `sh`, `python` or `js` are examples. Fence one as `bash` or `text` to leave it unrun.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest

DOCS = Path(__file__).parents[1] / "docs"
DOCUMENTED_ADDRESS = "127.0.0.1:8000"
INTERPRETERS = {
    "sh": ["bash", "-eo", "pipefail", "-c"],
    "python": [sys.executable, "-c"],
    "js": ["node", "--input-type=module", "-e"],
}


class Example(NamedTuple):
    language: str
    code: str

    def run(self, api, folder):
        """Runs in `folder`, must succeed, and gives what it printed."""
        server = urlsplit(api.url)
        environment = os.environ | {
            "VARTALAAP_API_KEY": api.key,
            "VARTALAAP_PORT": str(server.port),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        }
        command = [*INTERPRETERS[self.language], self.code.replace(DOCUMENTED_ADDRESS, server.netloc)]
        result = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=120
        )
        assert result.returncode == 0, result.stderr
        return result.stdout


def examples_in(page):
    text = (DOCS / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```({'|'.join(INTERPRETERS)})\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert found, f"{page} has no examples"
    return [Example(*block) for block in found]


def each_example_in(page):
    """Decorates a test that takes an `example`."""
    return pytest.mark.parametrize("example", examples_in(page), ids=lambda example: example.language)
