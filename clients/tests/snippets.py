"""The plugins' pages show only the lines that a bot has to change."""

from tests.doc_examples import DOCUMENTED_ADDRESS


def built_by(example, api):
    """The `tts` that the example makes, pointed at the test server."""
    assert DOCUMENTED_ADDRESS in example.code
    names = {}
    exec(example.code.replace(f"http://{DOCUMENTED_ADDRESS}", api.url), names)
    return names["tts"]
