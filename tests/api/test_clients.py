"""The clients that the API reference shows, run as they stand there."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.api.reading import RATE, decoded, samples_of

REFERENCE = Path(__file__).parents[2] / "docs" / "api.md"
INTERPRETERS = {
    "sh": ["bash", "-eo", "pipefail", "-c"],
    "python": [sys.executable, "-c"],
    "js": ["node", "--input-type=module", "-e"],
}
EXAMPLES = re.findall(r"```(sh|python|js)\n(.*?)```", REFERENCE.read_text(encoding="utf-8"), re.DOTALL)


def test_the_reference_shows_each_kind_of_client():
    assert {language for language, _ in EXAMPLES} == set(INTERPRETERS)


@pytest.mark.parametrize(("language", "code"), EXAMPLES, ids=[language for language, _ in EXAMPLES])
def test_example_saves_speech(api, tmp_path, language, code):
    code = code.replace("127.0.0.1:8000", api.url.removeprefix("http://"))
    environment = os.environ | {"VARTALAAP_API_KEY": api.key}
    subprocess.run([*INTERPRETERS[language], code], cwd=tmp_path, env=environment, check=True, timeout=120)
    (file,) = tmp_path.iterdir()
    samples = (samples_of if file.suffix == ".pcm" else decoded)(file.read_bytes())
    assert len(samples) > RATE and samples.std() > 0.05
