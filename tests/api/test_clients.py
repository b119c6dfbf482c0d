"""The clients that the API reference shows, run as they stand there."""

from tests.api.reading import RATE, decoded, samples_of
from tests.doc_examples import INTERPRETERS, each_example_in, examples_in


def test_the_reference_shows_each_kind_of_client():
    assert {example.language for example in examples_in("api.md")} == set(INTERPRETERS)


@each_example_in("api.md")
def test_example_saves_speech(api, tmp_path, example):
    example.run(api, tmp_path)
    (file,) = tmp_path.iterdir()
    samples = (samples_of if file.suffix == ".pcm" else decoded)(file.read_bytes())
    assert len(samples) > RATE and samples.std() > 0.05
