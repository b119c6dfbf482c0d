"""Turns a graph's large matrix products and LSTMs to 8 bits, for ONNX Runtime on a CPU."""

from pathlib import Path

import onnx
from onnxruntime.quantization import quant_pre_process, quantize_dynamic

# Narrower layers cost little, and hold the pitch and the durations.
NARROWEST = 256
# What the full vocoder's statistics are foreseen from is too fine for 8 bits.
EXACT = "/summarise/"


def quantise(file: Path) -> None:
    """Activations are scaled for each call, so a row's result depends on the others in its batch."""
    # This also folds the weights that ALBERT's layers share into constants.
    quant_pre_process(file, file, skip_symbolic_shape=True)
    model = onnx.load(file)
    shapes = {weight.name: weight.dims for weight in model.graph.initializer}
    large = [
        node.name
        for node in model.graph.node
        if node.op_type == "LSTM"
        or (
            node.op_type == "MatMul"
            and min(shapes.get(node.input[1], [0])) >= NARROWEST
            and not node.name.startswith(EXACT)
        )
    ]
    # Weights get 7 bits, since on CPUs without VNNI the sum of two full products can overflow.
    quantize_dynamic(
        model, file, ["MatMul", "LSTM"], per_channel=True, reduce_range=True, nodes_to_quantize=large
    )
