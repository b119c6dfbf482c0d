"""The TensorRT build, under TensorRT-RTX. It builds without a GPU, but cannot run what it has built."""

import filecmp
from itertools import pairwise

import msgspec
import numpy as np
import onnx
import pytest
from google.protobuf import text_format
from tritonclient.grpc.model_config_pb2 import DataType, ModelConfig, ModelInstanceGroup

from vartalaap.errors import SetupError
from vartalaap_engine.backends import TensorRt, data_type
from vartalaap_engine.contract import NETWORKS, VOCODER
from vartalaap_engine.limits import CONTEXT, MAX_FRAMES, MAX_PHONEMES, MAX_ROWS, MAX_WINDOW_STEPS, PROFILES
from vartalaap_engine.onnx_session import open_session
from vartalaap_engine.repository import write_repository
from vartalaap_export.gpu import engines
from vartalaap_export.gpu.plans import Toolkit

trt = pytest.importorskip("tensorrt_rtx_bindings", reason="TensorRT-RTX is built for x86-64 only")
each_network = pytest.mark.parametrize("model", NETWORKS, ids=lambda model: model.name)
pytestmark = pytest.mark.filterwarnings("ignore:.*Timing cache operations are no-ops")
GPU = "NVIDIA H100 80GB HBM3"


class ToolkitWithoutGpu(Toolkit):
    """Builds for real, and each graph only once. ONNX Runtime runs the graph in its engine's place."""

    def __init__(self):
        super().__init__(trt)
        self.gain = 1
        self.builds = 0
        self._plans = {}

    def build(self, model, graph, timings):
        self.builds += 1
        self._session = open_session(str(graph), 1)
        if (key := hash(graph.read_bytes())) not in self._plans:
            self._plans[key] = super().build(model, graph, timings)
        return self._plans[key]

    def run(self, model, plan, profile, inputs):
        assert next(iter(inputs.values())).shape[1] in PROFILES[model.name][profile].lengths
        outputs = self._session.run(list(model.outputs), inputs)
        return {name: output * self.gain for name, output in zip(model.outputs, outputs, strict=True)}


@pytest.fixture(scope="package")
def toolkit():
    return ToolkitWithoutGpu()


@pytest.fixture(scope="package")
def build(networks, toolkit, settings, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    (cache / "downloads").symlink_to(settings.cache / "downloads")
    own = msgspec.structs.replace(settings, cache=cache)

    def build(gpu=GPU):
        with pytest.MonkeyPatch.context() as patch:
            # The same as it would make, and made once for all these tests.
            patch.setattr(engines, "load_networks", lambda *_: networks.fp32)
            patch.setattr(engines, "make_trials", lambda *_: networks.trials)
            return engines.built_engines(own, toolkit, gpu)

    return build


@pytest.fixture(scope="package")
def plans(build):
    return build()


def test_engines_are_built_once_for_each_gpu_and_version(build, plans, toolkit):
    assert {plan.stem for plan in plans.glob("*.plan")} == {model.name for model in NETWORKS}
    assert plans.parent.name == f"NVIDIA-H100-80GB-HBM3-TensorRT-{trt.__version__}"
    assert (plans.parent / "timings").exists()
    before = toolkit.builds
    assert build() == plans
    assert toolkit.builds == before


def test_an_engine_that_differs_is_not_kept(build, plans, toolkit, monkeypatch):
    monkeypatch.setattr(toolkit, "gain", 1.1)
    with pytest.raises(SetupError, match="`durations` is refused"):
        build("another GPU")
    assert sorted(plans.parents[1].rglob("*.plan")) == sorted(plans.glob("*.plan"))


@each_network
def test_only_weighted_layers_of_a_graph_are_in_fp16(plans, model):
    graph = onnx.shape_inference.infer_shapes(onnx.load(plans / f"{model.name}.onnx")).graph
    halves = {x.name for x in graph.value_info if x.type.tensor_type.elem_type == onnx.TensorProto.FLOAT16}
    in_half = {node.op_type for node in graph.node if halves.intersection(node.output)}
    assert in_half & {"Conv", "MatMul"}
    assert not in_half & {"CumSum", "Sin", "Exp", "Sqrt", "Div", "Softmax", "Sigmoid", "LayerNormalization"}


@each_network
def test_a_config_agrees_with_its_graph(plans, model, tmp_path):
    write_repository(tmp_path, TensorRt(plans))
    folder = tmp_path / model.name
    config = text_format.Parse((folder / "config.pbtxt").read_text(), ModelConfig())
    assert (config.platform, config.max_batch_size) == ("tensorrt_plan", MAX_ROWS[model.name])
    assert config.HasField("dynamic_batching")
    assert filecmp.cmp(folder / "1" / "model.plan", plans / f"{model.name}.plan", shallow=False)
    (instance,) = config.instance_group
    assert (instance.kind, list(instance.profile)) == (ModelInstanceGroup.KIND_GPU, ["0", "1"])

    # As TensorRT itself reads the graph, since that is what Triton holds a config against.
    logger = trt.Logger(trt.Logger.ERROR)
    network = trt.Builder(logger).create_network(0)
    parser = trt.OnnxParser(network, logger)
    assert parser.parse_from_file(str(plans / f"{model.name}.onnx"))
    inputs = list(map(network.get_input, range(network.num_inputs)))
    assert not any(x.is_shape_tensor for x in inputs)
    outputs = map(network.get_output, range(network.num_outputs))
    for listed, parsed in [(config.input, inputs), (config.output, outputs)]:
        assert [(x.name, DataType.Name(x.data_type), [-1, *x.dims]) for x in listed] == [
            (x.name, data_type(trt.nptype(x.dtype)), list(x.shape)) for x in parsed
        ]

    for call, profile in zip(config.model_warmup, PROFILES[model.name], strict=True):
        assert call.inputs.keys() == model.inputs.keys()
        assert call.inputs[next(iter(model.inputs))].dims[0] in profile.lengths
        for name, given in call.inputs.items():
            values = np.fromfile(folder / "warmup" / given.input_data_file, model.inputs[name].dtype)
            assert values.reshape(given.dims).min() == 1


def test_profiles_cover_every_length_once():
    longest = {"durations": MAX_PHONEMES, "acoustic": MAX_FRAMES, "vocoder": CONTEXT + MAX_WINDOW_STEPS}
    for model in NETWORKS:
        ranges = [profile.lengths for profile in PROFILES[model.name]]
        assert ranges[0][0] == 1 + CONTEXT * (model is VOCODER)
        assert all(short.stop == long.start for short, long in pairwise(ranges))
        assert ranges[-1][-1] == longest[model.name]
