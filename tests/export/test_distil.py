"""The fast vocoder's signal code, and its training."""

from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import settings as property_settings
from hypothesis import strategies as st
from torch.nn import functional as F

from vartalaap.voices.catalogue import PUBLISHED
from vartalaap.voices.published import load_published
from vartalaap_engine.contract import SAMPLE_RATE, STEP_SAMPLES
from vartalaap_export.distil.batches import random_batch
from vartalaap_export.distil.losses import SpectralLoss
from vartalaap_export.distil.recordings import Library, record_into
from vartalaap_export.distil.trainer import Trainer
from vartalaap_export.distil.training import Schedule, train, untrained_student
from vartalaap_export.kokoro.source import running_phase
from vartalaap_export.student.fourier import Frames, trim
from vartalaap_export.student.synthesiser import CONTROL_WIDTHS, ENVELOPE_POINTS, Synthesiser
from vartalaap_export.student.vocoder import load_fast_vocoder

quick = property_settings(max_examples=12, derandomize=True, deadline=None)


@quick
@given(hop=st.integers(2, 40).map(lambda half: 2 * half), overlap=st.integers(2, 3), training=st.booleans())
def test_synthesis_undoes_analysis(hop, overlap, training):
    frames = Frames(hop, overlap).train(training)
    signal = torch.randn(2, 9, hop, generator=torch.Generator().manual_seed(hop))
    torch.testing.assert_close(frames.synthesise(frames.analyse(signal)), trim(signal, overlap - 1))


@quick
@given(hop=st.integers(2, 40).map(lambda half: 2 * half), overlap=st.integers(2, 3))
def test_the_served_transforms_are_those_of_training(hop, overlap):
    served, trained = Frames(hop, overlap).eval(), Frames(hop, overlap).train()
    seeded = torch.Generator().manual_seed(hop)
    signal, spectra = (torch.randn(2, 9, width, generator=seeded) for width in (hop, 2 * served.bins))
    torch.testing.assert_close(served.analyse(signal), trained.analyse(signal))
    torch.testing.assert_close(served.synthesise(spectra), trained.synthesise(spectra))


def a_second_of_pulses(hertz, level=0, shimmer=-9):
    """With no noise."""
    steps = SAMPLE_RATE // STEP_SAMPLES
    pitch = torch.full((1, steps + 4), float(hertz))
    controls = torch.zeros(1, steps + 2, sum(CONTROL_WIDTHS))
    for envelope, value in {0: level, 3: -9, 4: shimmer}.items():
        controls[:, :, envelope * ENVELOPE_POINTS : (envelope + 1) * ENVELOPE_POINTS] = value
    controls[:, :, sum(CONTROL_WIDTHS[:2]) : sum(CONTROL_WIDTHS[:3])] = -9
    return (
        Synthesiser().eval()(controls, pitch, running_phase(pitch), torch.arange(steps + 2)[None]).flatten()
    )


@quick
@given(hertz=st.integers(60, 600))
def test_pulses_hold_the_harmonics_and_nothing_between(hertz):
    power = torch.fft.rfft(a_second_of_pulses(hertz)).abs().square()
    harmonics = power[hertz:11_000:hertz]
    assert harmonics.min() > 0.99 * harmonics.max()
    assert power[::hertz].sum() > 0.9999 * power.sum()


@quick
@given(hertz=st.integers(80, 160))
def test_shimmer_is_random_but_keeps_to_the_pulses(hertz):
    shimmer, steady = a_second_of_pulses(hertz, level=-9, shimmer=0), a_second_of_pulses(hertz)
    power = torch.fft.rfft(shimmer).abs().square()
    assert power[::hertz].sum() < 0.1 * power.sum()
    # Within 1.5 ms, which is under half of all the time.
    near_a_pulse = F.max_pool1d(steady[None], 73, 1, 36)[0] > steady.max() / 2
    assert shimmer[near_a_pulse].square().sum() > 0.9 * shimmer.square().sum() > 0


def test_shimmer_needs_a_voice():
    assert a_second_of_pulses(0, shimmer=0).abs().max() < 1e-6


def test_the_contrast_loss_minds_blurred_pulses_and_not_late_ones():
    pulses = a_second_of_pulses(160)[None]
    spectrum, seeded = torch.fft.rfft(pulses), torch.Generator().manual_seed(0)
    blurred = torch.fft.irfft(spectrum * (7j * torch.rand(spectrum.shape, generator=seeded)).exp())
    late, dull = (SpectralLoss()(each, each, pulses)["contrast"] for each in (pulses.roll(72), blurred))
    assert late < dull / 5


@pytest.fixture(scope="module")
def library(tmp_path_factory, kokoro, settings):
    library = Library(tmp_path_factory.mktemp("distil") / "training")
    with torch.compiler.set_stance("force_eager"):
        record_into(library.missing(2), kokoro, load_published(PUBLISHED, settings))
        assert not library.missing(2)
        yield library


def test_training_learns_and_goes_on_from_where_it_stopped(library, tmp_path):
    def run(folder, steps):
        trainer = Trainer(untrained_student(library.recordings()), torch.device("cpu"))
        train(trainer, Schedule(steps, batch=2, peak_rate=0.02), library, library, folder)
        return trainer

    batch = random_batch(library.recordings(), 4, Random(1))
    before = run(tmp_path, 0).validate(batch)["mel"]
    run(tmp_path, 4)
    trainer = run(tmp_path, 8)
    assert trainer.validate(batch)["mel"] < 0.9 * before
    assert [row.split(",")[0] for row in (tmp_path / "curve.csv").read_text().split("\n")] == [
        "step",
        "4",
        "8",
        "",
    ]
    served = load_fast_vocoder(tmp_path / "vocoder.pt")(batch.features, batch.condition)
    torch.testing.assert_close(served, trainer.average(batch.features, batch.condition), atol=2e-3, rtol=0)
