"""Writes the model repository that Triton loads, with configs made from the contract."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf import text_format
from tritonclient.grpc.model_config_pb2 import ModelConfig
from tritonclient.utils import np_to_triton_dtype

from vartalaap_engine.contract import NETWORKS, TTS, VOCODER, Model, Tensor
from vartalaap_engine.scheduler import MAX_BATCH

# Long enough for the windows of one engine step to arrive, since each comes in a call of its own.
VOCODER_QUEUE_MICROSECONDS = 500


def write_repository(folder: Path, graphs: Path, threads: int) -> None:
    """`graphs` holds an ONNX file for each network."""
    _write(folder, _config(TTS, model_transaction_policy={"decoupled": True}), "tts_model")
    for network in NETWORKS:
        parameters = {"graph": graphs / f"{network.name}.onnx", "threads": threads}
        delay = VOCODER_QUEUE_MICROSECONDS if network is VOCODER else 0
        config = _config(
            network,
            max_batch_size=MAX_BATCH,
            dynamic_batching={"max_queue_delay_microseconds": delay},
            parameters={name: {"string_value": str(value)} for name, value in parameters.items()},
        )
        _write(folder, config, "onnx_model")


def _config(model: Model, **fields: Any) -> ModelConfig:
    return ModelConfig(
        name=model.name,
        backend="python",
        input=_tensors(model.inputs),
        output=_tensors(model.outputs),
        instance_group=[{"kind": "KIND_CPU", "count": 1}],
        **fields,
    )


def _tensors(tensors: Mapping[str, Tensor]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "data_type": f"TYPE_{np_to_triton_dtype(np.dtype(dtype))}",
            "dims": [-1 if isinstance(size, str) else size for size in shape],
        }
        for name, (dtype, shape) in tensors.items()
    ]


def _write(folder: Path, config: ModelConfig, module: str) -> None:
    version = folder / config.name / "1"
    version.mkdir(parents=True)
    (version.parent / "config.pbtxt").write_text(text_format.MessageToString(config), encoding="utf-8")
    (version / "model.py").write_text(f"from vartalaap_engine.{module} import TritonPythonModel\n")
