"""The teacher's recordings, the batches that are cut from them, and training on those."""

import numpy as np
import pytest
import torch

from perf.log_mel import log_mel_distance
from vartalaap.voices.expressions import EXPRESSIONS
from vartalaap_engine.contract import CONDITION_WIDTH, CONTEXT_STEPS, STEP_SAMPLES
from vartalaap_export.distil import recordings
from vartalaap_export.distil.course import draw, untrained_student
from vartalaap_export.distil.optimiser import STAIRS, WARM_UP_STEPS, Schedule
from vartalaap_export.distil.recordings import Library, record, record_into, save_reel
from vartalaap_export.distil.teacher import speak_together
from vartalaap_export.distil.trainer import Trainer
from vartalaap_export.distil.training import train
from vartalaap_export.prompts import Prompt
from vartalaap_export.reference import speak_whole
from vartalaap_export.student.vocoder import load_vocoder

CPU = torch.device("cpu")


@pytest.fixture(scope="module", autouse=True)
def uncompiled():
    with torch.compiler.set_stance("force_eager"):
        yield


@pytest.fixture(scope="module")
def prompts(voices):
    """In the order of their lengths, as a reel has them."""
    return [
        Prompt.of("Yes.", voices["sahil"], speed=1.6),
        Prompt.of("Why not?", voices["saanvi"], EXPRESSIONS["excited"]),
        Prompt.of("Six boxes left the depot before nine, and two came back.", voices["kiara"], speed=0.8),
    ]


@pytest.fixture(scope="module")
def reel(kokoro, prompts):
    return record(prompts, kokoro)


def test_the_teacher_speaks_in_company_as_it_does_alone(kokoro, prompts):
    short = prompts[0]
    together = speak_together(kokoro, prompts[:2])[0]
    alone = speak_whole(kokoro, short.ids, short.style, speed=short.speed)
    torch.testing.assert_close(together.features, alone.features, atol=0.02, rtol=1e-3)
    assert log_mel_distance(alone.samples, together.audio.flatten().numpy()) < 1


def test_a_library_records_only_what_it_lacks_and_each_reel_is_different(kokoro, tmp_path, monkeypatch):
    monkeypatch.setattr(recordings, "REEL_SENTENCES", 1)
    library = Library(tmp_path / "seen", CPU)
    record_into(library.missing(1), kokoro)
    assert library.missing(2) == [tmp_path / "seen" / "1.reel"]
    record_into(library.missing(2), kokoro)
    first, second = library.reels()
    assert not torch.equal(first.condition, second.condition)


def test_a_crop_has_the_sound_of_its_features(reel):
    torch.manual_seed(0)
    crops = draw(reel, 40)
    assert len(crops.condition.unique(dim=0)) == len(reel.steps)
    for hidden, audio in zip(crops.hidden, crops.audio, strict=True):
        step = (reel.hidden == hidden[CONTEXT_STEPS + 5]).all(1).nonzero()[0, 0]
        assert torch.equal(audio.reshape(-1, STEP_SAMPLES)[5], reel.audio[step])


def test_a_reel_whose_conditions_are_padded_to_384_still_teaches(reel):
    torch.manual_seed(0)
    padded = reel._replace(condition=torch.nn.functional.pad(reel.condition, [0, 384 - CONDITION_WIDTH]))
    assert torch.equal(draw(padded, 40).condition.unique(dim=0), reel.condition.unique(dim=0))


def test_the_rate_has_few_values_and_ends_low():
    rates = [Schedule(50_000, 1, 1.0).rate(step) for step in range(WARM_UP_STEPS, 50_000)]
    assert len(set(rates)) <= STAIRS + 1
    assert rates[0] == 1 > 0.1 > rates[-1] > 0
    assert (np.diff(rates) <= 0).all()


def test_training_learns_and_goes_on_from_where_it_stopped(reel, tmp_path):
    save_reel(reel, tmp_path / "0.reel")
    library = Library(tmp_path, CPU)

    def run(steps):
        torch.manual_seed(0)
        trainer = Trainer(untrained_student(reel), CPU)
        train(trainer, Schedule(steps, batch=2, peak_rate=0.02), library, library, tmp_path)
        return trainer

    untrained, batch = run(0), draw(reel, 4)
    before = untrained.validate(batch)["mel"]
    run(4)
    trainer = run(8)
    after = trainer.validate(batch)["mel"]
    assert after < 0.9 * before
    assert [row.split(",")[0] for row in (tmp_path / "curve.csv").read_text().splitlines()] == [
        "step",
        "4",
        "8",
    ]
    untrained.average.load_state_dict(torch.load(tmp_path / "vocoder.pt"))
    assert untrained.validate(batch)["mel"] == pytest.approx(after, rel=0.02)
    features = torch.cat([batch.hidden, batch.pitch_and_phase, batch.numbers[:, :, None]], dim=2)
    served = load_vocoder(tmp_path / "vocoder.pt")(features, batch.condition)
    torch.testing.assert_close(served, trainer.average(features, batch.condition), atol=2e-3, rtol=0)


def test_a_run_that_diverges_stops_before_it_saves(reel, tmp_path):
    save_reel(reel, tmp_path / "0.reel")
    library = Library(tmp_path, CPU)
    with pytest.raises(FloatingPointError, match="lower --rate"):
        train(Trainer(untrained_student(reel), CPU), Schedule(2, 1, 1e30), library, library, tmp_path)
    assert not list(tmp_path.glob("*.pt"))
