"""Chooses how the networks will run, and builds what that takes."""

import os
import subprocess
import sys
from pathlib import Path

from vartalaap.downloads import weights_file
from vartalaap.engine.graphs import built_graphs
from vartalaap.errors import SetupError
from vartalaap.settings import Settings
from vartalaap_engine.backends import Backend, Onnx, TensorRt, Torch


def prepared_backend(settings: Settings) -> Backend:
    """All that needs torch happens in processes of its own, so that this one never holds it."""
    threads = settings.threads or len(os.sched_getaffinity(0))
    match settings.device, settings.backend:
        case "cpu", None | "onnx":
            return Onnx(built_graphs(settings), threads)
        case device, None | "torch":
            if device == "cuda":
                _require_gpu()
            return Torch(weights_file(settings), threads, device)
        case "cuda", "tensorrt":
            return TensorRt(_built_engines(settings))
    raise SetupError(
        f"VARTALAAP_BACKEND={settings.backend} does not run on --device {settings.device}. "
        "`onnx` is for the CPU, `tensorrt` for a GPU, and `torch` for either."
    )


def _require_gpu() -> None:
    command = [sys.executable, "-m", "vartalaap_export.gpu.device"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise SetupError(result.stderr.strip())


def _built_engines(settings: Settings) -> Path:
    if settings.triton_dir is None or not (settings.triton_dir / "backends" / "tensorrt").exists():
        raise SetupError(
            "The Triton that pip installs cannot run TensorRT's engines. Use the engine image, set "
            "VARTALAAP_TRITON_DIR to a Triton that has backends/tensorrt, or unset VARTALAAP_BACKEND."
        )
    _require_gpu()
    command = [sys.executable, "-m", "vartalaap_export.gpu"]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        raise SetupError("TensorRT's engines could not be built; the error is above.")
    return Path(result.stdout.splitlines()[-1])
