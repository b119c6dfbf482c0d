"""The half-precision networks and their buckets, with torch on the CPU."""

import copy
from contextlib import nullcontext

import numpy as np
import pytest
import torch
from torch import nn
from torch.utils._python_dispatch import TorchDispatchMode

from perf.log_mel import log_mel_distance
from vartalaap.errors import SetupError
from vartalaap_engine.contract import ACOUSTIC, CONDITION_WIDTH, DURATIONS, FEATURE_WIDTH, NETWORKS, VOCODER
from vartalaap_engine.limits import MAX_ROWS, PROFILES, blank_inputs
from vartalaap_export.gpu.buckets import Bucketed, bucket_sizes, run_named
from vartalaap_export.gpu.check import TOLERANCE, run_in_torch
from vartalaap_export.gpu.precision import Halved
from vartalaap_export.kokoro.generator import HIDDEN

each_network = pytest.mark.parametrize("model", NETWORKS, ids=lambda model: model.name)


class Layers(nn.Module):
    def __init__(self):
        super().__init__()
        self.wide = nn.Linear(FEATURE_WIDTH, 128)
        self.gain = nn.Linear(CONDITION_WIDTH, 128)
        self.depthwise = nn.Conv1d(128, 128, 3, groups=128)
        self.exact = nn.Conv1d(128, 128, 1)
        self.narrow = nn.Conv1d(128, 1, 1)

    def forward(self, features, condition):
        x = self.depthwise((self.wide(features) * self.gain(condition[:, None])).transpose(1, 2))
        with torch.autocast("cpu", enabled=False):
            x = self.exact(x)
        return self.narrow(x)[:, 0]


def test_only_wide_layers_along_time_are_halved():
    original = Layers()
    halved = Halved(VOCODER, original).network
    in_half = {name for name, weight in halved.named_parameters() if weight.dtype == torch.float16}
    assert in_half == {"wide.weight", "wide.bias"}
    assert original.wide.weight.dtype == torch.float32


def test_the_tensorrt_and_torch_precision_sounds_like_fp32(networks):
    """All three networks in turn, on the durations of fp32, so that the two renderings line up."""
    phonemes, frames, _ = (networks.trials[model.name][0] for model in NETWORKS)
    length, steps = phonemes.inputs["length"][0, 0], 2 * frames.inputs["length"][0, 0]
    repeats = np.rint(phonemes.expected["durations"][0, :length]).clip(min=1).astype(int)

    def speak(modules):
        first = run_in_torch(DURATIONS, modules["durations"], phonemes.inputs)
        inputs = {name: batch[:1] for name, batch in frames.inputs.items()}
        inputs["encodings"] = first["encodings"][:1, :length].repeat(repeats, axis=1)
        second = run_in_torch(ACOUSTIC, modules["acoustic"], inputs)
        window = {"features": second["features"][:, 16 : steps - 16], "condition": second["condition"]}
        return first["durations"][0], run_in_torch(VOCODER, modules["vocoder"], window)["audio"][0]

    (durations, sound), (half_durations, half_sound) = speak(networks.fp32), speak(networks.half)
    assert np.abs(half_durations - durations).max() < 0.05
    assert sound.std() > 0.02
    assert 0 < log_mel_distance(sound, half_sound) < 0.5


@each_network
def test_padding_to_a_bucket_changes_nothing(networks, model):
    """Three rows become four, and the length is one past a bucket's."""
    trial = networks.trials[model.name][0]
    inputs = {name: batch[[0, 1, 0]] for name, batch in trial.inputs.items()}
    if model is VOCODER:
        inputs["features"] = np.pad(inputs["features"], [(0, 0), (0, 1), (0, 0)], "edge")
    assert next(iter(inputs.values())).shape[:2] not in bucket_sizes(model)

    run = Bucketed(model, networks.half[model.name], torch.device("cpu"))
    outputs = {
        name: out.numpy() for name, out in run({n: torch.tensor(x) for n, x in inputs.items()}).items()
    }
    expected = run_in_torch(model, networks.fp32[model.name], inputs)
    assert {name: x.shape for name, x in outputs.items()} == {name: x.shape for name, x in expected.items()}
    assert max(trial._replace(inputs=inputs, expected=expected).errors(outputs).values()) < TOLERANCE / 3


@each_network
def test_the_last_bucket_holds_the_largest_call(model):
    assert bucket_sizes(model)[-1] == (MAX_ROWS[model.name], PROFILES[model.name][-1].lengths[-1])


class HostTensors(TorchDispatchMode):
    """Notes each operation that takes or makes a tensor on the host, other than a plain number."""

    def __init__(self):
        super().__init__()
        self.operations = []

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **kwargs or {})
        if any(isinstance(x, torch.Tensor) and x.is_cpu for x in (*args, result)):
            self.operations.append(func)
        return result


@each_network
def test_a_network_can_be_recorded_as_a_cuda_graph(networks, model, monkeypatch):
    """A recording can neither read a value nor copy from the host. On `meta` tensors, reading one raises."""
    # It does not know that device.
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())
    network = copy.deepcopy(networks.half[model.name]).to("meta")
    length = PROFILES[model.name][0].lengths[3]
    inputs = {name: torch.tensor(x).to("meta") for name, x in blank_inputs(model, 2, length).items()}
    with HostTensors() as host:
        outputs = run_named(model, network, inputs)
    assert not host.operations
    assert all(output.is_meta and output.dtype == torch.float32 for output in outputs.values())


def in_half_precision_phase(features):
    faulty = features.copy()
    faulty[:, :, HIDDEN + 1] = (features[:, :, HIDDEN].astype(np.float16) / 80).cumsum(1)
    return faulty


@pytest.mark.parametrize(
    ("model", "output", "fault", "named"),
    [
        (DURATIONS, "durations", lambda x: x * 1.05, "durations"),
        (ACOUSTIC, "features", in_half_precision_phase, "phase"),
        (ACOUSTIC, "condition", lambda x: x[::-1], "condition"),
        (VOCODER, "audio", lambda x: np.roll(x, 1, axis=1), "audio"),
        (VOCODER, "audio", lambda x: x * [[1], [np.nan]], "audio"),
    ],
    ids=["slow", "fp16 phase", "rows swapped", "one sample late", "overflow"],
)
def test_the_check_of_tensorrt_engines_refuses_a_fault(networks, model, output, fault, named):
    trial = networks.trials[model.name][0]
    trial.require_agreement(trial.expected)
    with pytest.raises(SetupError, match=f"`{model.name}` is refused: its `{named}`"):
        trial.require_agreement(trial.expected | {output: fault(trial.expected[output])})
