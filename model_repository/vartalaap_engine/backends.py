"""The three ways to run the networks under Triton, each as what it adds to their common config."""

import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vartalaap_engine.contract import Model, VocoderName

# Tensors pass between models through this pool. Beyond it, each would cost a `cudaMalloc`.
GPU_POOL_BYTES = 1 << 30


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
        return python_model(version, "vartalaap_engine.onnx_model", graph=graph, threads=self.threads)


@dataclass
class Torch(Backend):
    weights: Path
    vocoder: VocoderName
    threads: int
    device: str | None = "cuda"

    def install(self, network: Model, version: Path) -> dict[str, Any]:
        return python_model(
            version,
            "vartalaap_export.gpu.torch_model",
            weights=self.weights,
            vocoder=self.vocoder,
            threads=self.threads,
            device=self.device,
            FORCE_CPU_ONLY_INPUT_TENSORS="no",
        )


@dataclass
class TensorRt(Backend):
    plans: Path
    device: str | None = "cuda"

    def install(self, network: Model, version: Path) -> dict[str, Any]:
        (version / "model.plan").symlink_to(self.plans / f"{network.name}.plan")
        return {"platform": "tensorrt_plan"}


def python_model(version: Path, module: str, **parameters: object) -> dict[str, Any]:
    # Triton's Python ignores PYTHONPATH, and must find the same code as this one.
    search = [str(Path(folder).absolute()) for folder in sys.path]
    source = f"import sys\nsys.path[:0] = {search!r}\nfrom {module} import TritonPythonModel\n"
    (version / "model.py").write_text(source, encoding="utf-8")
    return {
        "backend": "python",
        "parameters": {name: {"string_value": str(value)} for name, value in parameters.items()},
    }
