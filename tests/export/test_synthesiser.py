"""The vocoder's signal code, and the losses that judge its sound."""

import torch
from hypothesis import given
from hypothesis import settings as property_settings
from hypothesis import strategies as st
from torch.nn import functional as F

from vartalaap_engine.contract import SAMPLE_RATE, STEP_SAMPLES
from vartalaap_export.distil.losses import SpectralLoss
from vartalaap_export.kokoro.source import running_phase
from vartalaap_export.student.fourier import Frames, trim
from vartalaap_export.student.synthesiser import CONTROL_WIDTHS, ENVELOPE_POINTS, Synthesiser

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


def a_second(hertz, level=0, shimmer=-9):
    """With no noise."""
    steps = SAMPLE_RATE // STEP_SAMPLES
    pitch = torch.full((1, steps + 4), float(hertz))
    envelopes = torch.tensor([level, 0, 0, -9, shimmer]).repeat_interleave(ENVELOPE_POINTS)
    given = {"envelopes": envelopes, "bursts": -9}
    parts = [torch.zeros(1, steps + 2, width) + given.get(name, 0) for name, width in CONTROL_WIDTHS.items()]
    numbers = torch.arange(steps + 2)[None]
    return Synthesiser().eval()(torch.cat(parts, 2), pitch, running_phase(pitch), numbers).flatten()


@quick
@given(hertz=st.integers(60, 600))
def test_pulses_hold_the_harmonics_and_nothing_between(hertz):
    power = torch.fft.rfft(a_second(hertz)).abs().square()
    harmonics = power[hertz:11_000:hertz]
    assert harmonics.min() > 0.99 * harmonics.max()
    assert power[::hertz].sum() > 0.9999 * power.sum()


@quick
@given(hertz=st.integers(80, 120))
def test_shimmer_is_random_but_keeps_to_the_pulses(hertz):
    shimmer, steady = a_second(hertz, level=-9, shimmer=0), a_second(hertz)
    power = torch.fft.rfft(shimmer).abs().square()
    assert power[::hertz].sum() < 0.1 * power.sum()
    # Within 2 ms, which is under half of all the time.
    near_a_pulse = F.max_pool1d(steady[None], 97, 1, 48)[0] > steady.max() / 2
    assert shimmer[near_a_pulse].square().sum() > 0.9 * shimmer.square().sum() > 0


def test_shimmer_needs_a_voice():
    assert a_second(0, shimmer=0).abs().max() < 1e-6


def test_the_contrast_loss_minds_blurred_pulses_and_not_late_ones():
    pulses = a_second(160)[None]
    spectrum, seeded = torch.fft.rfft(pulses), torch.Generator().manual_seed(0)
    blurred = torch.fft.irfft(spectrum * (7j * torch.rand(spectrum.shape, generator=seeded)).exp())
    late, dull = (SpectralLoss()(each, each, pulses)["contrast"] for each in (pulses.roll(72), blurred))
    assert late < dull / 5
