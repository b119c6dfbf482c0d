"""Every case of the evaluation sets, judged by their own scorer."""

import json
from pathlib import Path

import pytest

from tests.data.score import accepted
from vartalaap.text.normalise import normalise
from vartalaap.text.words import written

DATA = Path(__file__).parents[1] / "data"
LANGUAGES = {"saanvi": "hi-IN", "ananya": "en-IN", "kiara": "en-US"}


@pytest.mark.parametrize(
    "path", [DATA / "dev.jsonl", *sorted(DATA.glob("fresh*.jsonl"))], ids=lambda path: path.stem
)
def test_every_case_is_read_as_accepted_and_only_once(path):
    wrong = {}
    for case in map(json.loads, path.read_text("utf-8").splitlines()):
        reading = LANGUAGES[case["voice"]], case.get("digits", "hi")
        spoken = written(normalise(case["text"], *reading))
        if not accepted(spoken, case["accept"]) or written(normalise(spoken, *reading)) != spoken:
            wrong[case["id"]] = spoken
    assert wrong == {}
