"""Thin layers, how their bottlenecks are found, and what those that are served cost in accuracy."""

import pytest
import torch
from torch import nn
from torch.nn import functional as F

from vartalaap.voices.expressions import EXPRESSIONS, NEUTRAL
from vartalaap_export.fit.bottlenecks import best_bottleneck, fit_bottlenecks
from vartalaap_export.kokoro.generator import HIDDEN
from vartalaap_export.kokoro.layers import Convolution
from vartalaap_export.prompts import Prompt
from vartalaap_export.sensitivity import Moments
from vartalaap_export.thinning import Bottleneck, Thin, large_layers


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("layer", [nn.Linear(6, 8), nn.Linear(6, 8, bias=False), Convolution(6, 8, 3)])
def test_a_thin_layer_gives_the_whole_ones_output_through_its_bottleneck(layer):
    for weight in layer.parameters():
        nn.init.normal_(weight)
    inputs = [torch.randn(2, 5, 6), *[torch.ones(2, 5, 1)] * isinstance(layer, Convolution)]
    mean, down, up = bottleneck = Bottleneck(torch.randn(8), *torch.randn(2, 3, 8))
    expected = (layer(*inputs) - mean) @ down.T @ up + mean
    torch.testing.assert_close(Thin(layer, bottleneck)(*inputs), expected, atol=1e-4, rtol=1e-4)


def test_quiet_channels_that_are_heard_outlast_loud_ones_that_are_not():
    layer, heard = nn.Linear(256, 256).requires_grad_(False), slice(0, 8)
    layer.weight[heard] *= 0.5
    layer.weight[40:] = 0
    layer.weight[8:40] *= 2
    moments = Moments(layer)
    layer.register_forward_hook(moments.watch)
    x = torch.randn(1, 4000, 256)
    y = layer(x)[..., heard]
    y.backward(0.02 * torch.randn_like(y))
    mean, down, up = best_bottleneck(layer, moments, steps=4000)
    assert len(down) < 40
    torch.testing.assert_close(((layer(x) - mean) @ down.T @ up + mean)[..., heard], y, atol=0.02, rtol=0)


def test_a_fit_reaches_every_large_layer_and_leaves_the_model_as_it_was(kokoro, voices):
    short = Prompt.of("Yes.", voices["kiara"])
    assert fit_bottlenecks(kokoro, [short]).keys() == large_layers(kokoro.frames).keys()
    assert not short.features(kokoro).requires_grad


@pytest.mark.parametrize(
    ("voice", "text", "expression", "speed"),
    [
        ("ananya", "No.", NEUTRAL, 1),
        ("saanvi", "ज्ञानेश, आपका ऋण (loan) मंज़ूर है!", EXPRESSIONS["excited"], 1.15),
        ("kevin", "Zhivago's azure yacht — “Joy” — vanished; who'd have thought?", NEUTRAL, 0.6),
        ("arjun", "the van goes past the market and over the bridge " * 7, NEUTRAL, 1),
    ],
)
def test_the_served_bottlenecks_keep_the_features_and_the_pitch(
    kokoro, thin_kokoro, voices, voice, text, expression, speed
):
    whole, thin = (
        Prompt.of(text, voices[voice], expression, speed).features(model) for model in (kokoro, thin_kokoro)
    )
    exact, lean = (F.leaky_relu(features[:, :HIDDEN], 0.1) for features in (whole, thin))
    assert 0 < (lean - exact).square().mean() < 0.05 * exact.var(0).mean()
    voiced = whole[:, HIDDEN] > 60
    assert (12 * (thin[voiced, HIDDEN] / whole[voiced, HIDDEN]).log2()).abs().median() < 0.2
