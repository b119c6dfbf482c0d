"""Exports the three graphs that a CPU serves: `python -m vartalaap_export.graphs WEIGHTS FOLDER`."""

import sys
import warnings
from pathlib import Path

import torch
from rich.progress import track
from torch import nn

from vartalaap.console import console
from vartalaap_engine.contract import NETWORKS, VOCODER, Model
from vartalaap_engine.limits import blank_inputs
from vartalaap_export.quantise import quantise_by_call, quantise_by_step
from vartalaap_export.served import load_networks

OPSET = 20
EXAMPLE_BATCH, EXAMPLE_LENGTH = 2, 28


def export_graphs(weights: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    modules = load_networks(weights)
    for network in track(NETWORKS, "Building the models", console=console):
        export_graph(network, modules[network.name], file := folder / f"{network.name}.onnx")
        if network is VOCODER:
            quantise_by_step(file)
        else:
            quantise_by_call(file)


def export_graph(network: Model, module: nn.Module, file: Path) -> None:
    examples = tuple(map(torch.tensor, blank_inputs(network, EXAMPLE_BATCH, EXAMPLE_LENGTH).values()))
    tensors = {**network.inputs, **network.outputs}
    axes = {
        name: {axis: size for axis, size in enumerate(["batch", *tensor.shape]) if isinstance(size, str)}
        for name, tensor in tensors.items()
    }
    # The tracing exporter warns of its own age. It keeps each LSTM one node, and takes seconds.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            examples,
            file,
            dynamo=False,
            opset_version=OPSET,
            input_names=list(network.inputs),
            output_names=list(network.outputs),
            dynamic_axes=axes,
        )


if __name__ == "__main__":
    export_graphs(Path(sys.argv[1]), Path(sys.argv[2]))
