"""Runs one of the networks in torch, as a model of Triton's Python backend."""

import json
from pathlib import Path
from typing import Any

import torch

from vartalaap_engine.contract import NETWORKS
from vartalaap_engine.device_memory import from_torch, to_torch
from vartalaap_engine.triton_tensors import answer, require_numpy_1
from vartalaap_export.gpu.buckets import Bucketed
from vartalaap_export.gpu.precision import Halved, keep_fp32_exact
from vartalaap_export.served import load_networks


class TritonPythonModel:
    def initialize(self, args: dict[str, str]) -> None:
        require_numpy_1()
        given = {
            name: value["string_value"]
            for name, value in json.loads(args["model_config"])["parameters"].items()
        }
        torch.set_num_threads(int(given["threads"]))
        keep_fp32_exact()
        model = next(model for model in NETWORKS if model.name == args["model_name"])
        network = load_networks(Path(given["weights"]))[model.name]
        self._device = torch.device(given["device"])
        self._run = Bucketed(model, Halved(model, network), self._device)

    def execute(self, requests: list[Any]) -> list[Any]:
        return answer(requests, self._run, to_torch, self._join, from_torch)

    def _join(self, parts: list[torch.Tensor]) -> torch.Tensor:
        return torch.cat([part.to(self._device) for part in parts])
