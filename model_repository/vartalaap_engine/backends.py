"""The three ways to run the networks under Triton, each as what it adds to their common config."""

import shutil
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from tritonclient.utils import np_to_triton_dtype

from vartalaap_engine.contract import VOCODER, Model
from vartalaap_engine.limits import PROFILES, blank_inputs

# Tensors pass between models through this pool. Beyond it, each would cost a `cudaMalloc`.
GPU_POOL_BYTES = 1 << 30
ON_CPU = {"kind": "KIND_CPU", "count": 1}
ON_GPU = {"kind": "KIND_GPU", "count": 1, "gpus": [0]}


class Backend(ABC):
    # Where the long tensors stay between networks, as torch names it. None leaves them to numpy.
    device: str | None = None

    @abstractmethod
    def install(self, network: Model, version: Path) -> dict[str, Any]:
        """Puts the network's file in its version's folder, and gives its config's own fields."""

    @property
    def triton_options(self) -> list[str]:
        return [f"--cuda-memory-pool-byte-size=0:{GPU_POOL_BYTES}"] if self.device == "cuda" else []


@dataclass
class Onnx(Backend):
    graphs: Path
    threads: int

    def install(self, network: Model, version: Path) -> dict[str, Any]:
        graph = self.graphs / f"{network.name}.onnx"
        threads, parts = (1, self.threads) if network is VOCODER else (self.threads, 1)
        fields = python_model(
            version, "vartalaap_engine.onnx_model", graph=graph, threads=threads, parts=parts
        )
        return fields | {"instance_group": [ON_CPU]}


@dataclass
class Torch(Backend):
    weights: Path
    threads: int
    device: str | None = "cuda"

    def install(self, network: Model, version: Path) -> dict[str, Any]:
        fields = python_model(
            version,
            "vartalaap_export.gpu.torch_model",
            weights=self.weights,
            threads=self.threads,
            device=self.device,
            FORCE_CPU_ONLY_INPUT_TENSORS="no",
        )
        instance = ON_GPU if self.device == "cuda" else ON_CPU
        return fields | {"instance_group": [instance], "model_warmup": _warm_up(network, version)}


@dataclass
class TensorRt(Backend):
    plans: Path
    device: str | None = "cuda"

    def install(self, network: Model, version: Path) -> dict[str, Any]:
        shutil.copy(self.plans / f"{network.name}.plan", version / "model.plan")
        profiles = [str(number) for number in range(len(PROFILES[network.name]))]
        return {
            "platform": "tensorrt_plan",
            "instance_group": [ON_GPU | {"profile": profiles}],
            "model_warmup": _warm_up(network, version),
        }


def python_model(version: Path, module: str, **parameters: object) -> dict[str, Any]:
    # Triton's Python ignores PYTHONPATH, and must find the same code as this one.
    search = [str(Path(folder).absolute()) for folder in sys.path]
    source = f"import sys\nsys.path[:0] = {search!r}\nfrom {module} import TritonPythonModel\n"
    (version / "model.py").write_text(source, encoding="utf-8")
    return {
        "backend": "python",
        "parameters": {name: {"string_value": str(value)} for name, value in parameters.items()},
    }


def data_type(dtype: DTypeLike) -> str:
    return f"TYPE_{np_to_triton_dtype(np.dtype(dtype))}"


def _warm_up(network: Model, version: Path) -> list[dict[str, Any]]:
    """One call for each profile. The inputs are files, as Triton's zeros and noise are no valid lengths."""
    folder = version.parent / "warmup"
    folder.mkdir()
    calls = []
    for profile in PROFILES[network.name]:
        inputs = {}
        for name, batch in blank_inputs(network, 1, profile.usual_length).items():
            batch.tofile(file := folder / f"{name}-{profile.usual_length}")
            inputs[name] = {
                "data_type": data_type(batch.dtype),
                "dims": batch.shape[1:],
                "input_data_file": file.name,
            }
        calls.append({"name": f"length {profile.usual_length}", "batch_size": 1, "inputs": inputs})
    return calls
