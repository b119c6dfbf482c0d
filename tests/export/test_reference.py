"""Our torch definition against the published ONNX file."""

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from perf.log_mel import log_mel_distance
from vartalaap.downloads import weights_file
from vartalaap.text.vocabulary import phoneme_ids
from vartalaap_export.kokoro.generator import HIDDEN
from vartalaap_export.kokoro.source import BINS, FFT, HOP, Synthesis, running_phase
from vartalaap_export.reference import speak_whole

INNER_TENSORS = [
    "/encoder/Clip_output_0",
    "/decoder/decoder/decode.3/Div_4_output_0",
    "/decoder/decoder/generator/Concat_3_output_0",
]


@pytest.fixture(scope="module")
def published(settings):
    model = onnx.load(weights_file(settings))
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in INNER_TENSORS)
    return onnxruntime.InferenceSession(model.SerializeToString())


@pytest.mark.parametrize(
    ("voice", "phonemes"),
    [("kiara", "jʊɹ pɹəskɹˈɪpʃən ɪz ɹˈɛdi."), ("sahil", "ʈʰˈiːk hɛː, dʰənjəʋˈaːd.")],
)
def test_matches_the_published_model(kokoro, published, voices, monkeypatch, voice, phonemes):
    ids = phoneme_ids(phonemes)
    style = voices[voice].table[len(ids) - 1]
    inputs = {"input_ids": [[0, *ids, 0]], "style": style[None], "speed": np.ones(1, np.float32)}
    samples, durations, hidden, source = (batch[0] for batch in published.run(None, inputs))

    ours = speak_whole(kokoro, ids, style)
    assert ours.durations.tolist() == durations.tolist()
    np.testing.assert_allclose(ours.features.T[:HIDDEN], hidden, atol=5e-3)
    our_source = kokoro.generator.source(*ours.features.T[None, HIDDEN : HIDDEN + 2].split(1, dim=1))[0]
    assert np.abs(our_source[:BINS].numpy() - source[:BINS]).mean() < 2e-3
    # The published file's angles are rounding noise in bins with no energy, and that alone moves the
    # sound by about 0.9 dB. Given the same angles, the two agree to the sample.
    assert log_mel_distance(samples, ours.samples) < 1.2
    monkeypatch.setattr(kokoro.generator.source, "forward", lambda *_: torch.tensor(source)[None])
    np.testing.assert_allclose(speak_whole(kokoro, ids, style).samples, samples, atol=1e-3)


def test_synthesis_is_torchs_inverse_transform():
    spectrum = torch.randn(1, 2 * BINS, 61, generator=torch.Generator().manual_seed(0))
    polar = torch.polar(spectrum[:, :BINS].exp(), spectrum[:, BINS:].sin())
    expected = 1.5 * torch.istft(polar, FFT, HOP, window=torch.hann_window(FFT))
    torch.testing.assert_close(Synthesis()(spectrum)[:, FFT:-FFT], expected[:, FFT:-FFT], atol=1e-4, rtol=0)


def test_phase_keeps_its_fraction_for_a_minute():
    pitch = 100 + 300 * torch.rand(4800, generator=torch.Generator().manual_seed(0))
    error = running_phase(pitch).double() - (pitch.double() / 80).cumsum(0)
    assert (error - error.round()).abs().max() < 1e-4
