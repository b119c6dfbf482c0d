"""Builds and runs TensorRT's engines."""

from pathlib import Path
from types import ModuleType
from typing import Any

import torch

from vartalaap.errors import SetupError
from vartalaap.files import replacing
from vartalaap_engine.contract import Model, Tensors
from vartalaap_engine.limits import MAX_ROWS, PROFILES, shape_of


class Toolkit:
    """`trt` is the `tensorrt` module, or TensorRT-RTX's, which can build without a GPU."""

    def __init__(self, trt: ModuleType) -> None:
        self.version: str = trt.__version__
        self._trt = trt
        # TensorRT keeps the first logger that it is given for the life of the process.
        self._logger = trt.Logger(trt.Logger.WARNING)

    def build(self, model: Model, graph: Path, timings: Path) -> bytes:
        """The network is strongly typed: each layer has the precision that the graph gives it."""
        builder = self._trt.Builder(self._logger)
        network = builder.create_network(1 << int(self._trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
        parser = self._trt.OnnxParser(network, self._logger)
        if not parser.parse_from_file(str(graph)):
            raise SetupError(f"TensorRT {self.version} cannot read `{model.name}`: {parser.get_error(0)}")

        config = builder.create_builder_config()
        # On by default, and as coarse as fp16.
        config.clear_flag(self._trt.BuilderFlag.TF32)
        for profile in _profiles(builder, model):
            config.add_optimization_profile(profile)
        cache = config.create_timing_cache(timings.read_bytes() if timings.exists() else b"")
        config.set_timing_cache(cache, ignore_mismatch=False)

        plan = builder.build_serialized_network(network, config)
        if plan is None:
            raise SetupError(f"TensorRT {self.version} cannot build `{model.name}`. Its reasons are above.")
        write_whole(timings, bytes(cache.serialize()))
        return bytes(plan)

    def run(self, model: Model, plan: bytes, profile: int, inputs: Tensors) -> Tensors:
        runtime = self._trt.Runtime(self._logger)
        engine = runtime.deserialize_cuda_engine(plan)
        if engine is None or (context := engine.create_execution_context()) is None:
            raise SetupError(f"TensorRT {self.version} cannot load `{model.name}`. Its reasons are above.")
        stream = torch.cuda.current_stream().cuda_stream
        context.set_optimization_profile_async(profile, stream)

        tensors = {name: torch.tensor(array).contiguous().cuda() for name, array in inputs.items()}
        for name, array in inputs.items():
            context.set_input_shape(name, array.shape)
        for name in model.outputs:
            tensors[name] = torch.zeros(tuple(context.get_tensor_shape(name)), device="cuda")
        for name, tensor in tensors.items():
            context.set_tensor_address(name, tensor.data_ptr())
        if not context.execute_async_v3(stream):
            raise SetupError(f"TensorRT {self.version} cannot run `{model.name}`. Its reasons are above.")
        return {name: tensors[name].cpu().numpy() for name in model.outputs}


def _profiles(builder: Any, model: Model) -> list[Any]:
    profiles = []
    for lengths, usual_rows, usual_length in PROFILES[model.name]:
        profile = builder.create_optimization_profile()
        sizes = [(1, lengths[0]), (usual_rows, usual_length), (MAX_ROWS[model.name], lengths[-1])]
        for name, tensor in model.inputs.items():
            profile.set_shape(name, *(shape_of(tensor, *size) for size in sizes))
        profiles.append(profile)
    return profiles


def write_whole(file: Path, content: bytes) -> None:
    with replacing(file) as partial:
        partial.write_bytes(content)
