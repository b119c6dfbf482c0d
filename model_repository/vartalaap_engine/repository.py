"""Writes the model repository that Triton loads, with configs made from the contract."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from google.protobuf import text_format
from tritonclient.grpc.model_config_pb2 import ModelConfig

from vartalaap_engine.backends import ON_CPU, Backend, data_type, python_model
from vartalaap_engine.contract import NETWORKS, TTS, Model, Tensor
from vartalaap_engine.limits import MAX_ROWS
from vartalaap_engine.pace import Device


def write_repository(
    folder: Path,
    backend: Backend,
    *,
    tts_names: Sequence[str] = (TTS.name,),
    pace: Device = "cpu",
    slots: int | None = None,
) -> None:
    """Without `slots`, which they would share, the `tts` models measure their own."""
    parameters: dict[str, object] = {"pace": pace} | ({"device": backend.device} if backend.device else {})
    if slots:
        parameters["slots"] = math.ceil(slots / len(tts_names))
    for tts in (replace(TTS, name=name) for name in tts_names):
        _write_config(
            folder,
            tts,
            model_transaction_policy={"decoupled": True},
            instance_group=[ON_CPU],
            **python_model(_new_version(folder, tts), "vartalaap_engine.tts_model", **parameters),
        )
    for network in NETWORKS:
        _write_config(
            folder,
            network,
            max_batch_size=MAX_ROWS[network.name],
            dynamic_batching={},
            **backend.install(network, _new_version(folder, network)),
        )


def _new_version(folder: Path, model: Model) -> Path:
    version = folder / model.name / "1"
    version.mkdir(parents=True)
    return version


def _write_config(folder: Path, model: Model, **fields: Any) -> None:
    config = ModelConfig(
        name=model.name, input=_tensors(model.inputs), output=_tensors(model.outputs), **fields
    )
    (folder / model.name / "config.pbtxt").write_text(text_format.MessageToString(config), encoding="utf-8")


def _tensors(tensors: Mapping[str, Tensor]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "data_type": data_type(dtype),
            "dims": [-1 if isinstance(size, str) else size for size in shape],
        }
        for name, (dtype, shape) in tensors.items()
    ]
