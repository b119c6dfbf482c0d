"""Turns a graph's large matrix products and LSTMs to 8 bits, for ONNX Runtime on a CPU.

Weights get 7 bits, since on CPUs without VNNI the sum of two full products can overflow.
"""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnxruntime.quantization import quant_pre_process, quantize_dynamic

# Smaller layers cost little, and hold the pitch and the durations.
FEWEST_WEIGHTS = 40_000
# The vocoder's last layers are too fine for 8 bits.
EXACT = ("/controls/", "/synthesiser/")
# Each step is divided by its peak, and then has these.
ROW_CONSTANTS = {
    "last_axis": np.array([-1]),
    "least_peak": np.array(1e-6, np.float32),
    "row_scale": np.array(1 / 127, np.float32),
    "row_zero": np.array(128, np.uint8),
}


def quantise_by_call(file: Path) -> None:
    """Activations are scaled for each call, so a row's result depends on the others in its batch."""
    model = _folded(file)
    lstms = [node for node in model.graph.node if node.op_type == "LSTM"]
    large = [node.name for node in lstms + _large_products(model.graph)]
    quantize_dynamic(
        model, file, ["MatMul", "LSTM"], per_channel=True, reduce_range=True, nodes_to_quantize=large
    )


def quantise_by_step(file: Path) -> None:
    """Activations are scaled for each step, which costs more, but lets a vocoder's windows join exactly."""
    model = _folded(file)
    graph, large = model.graph, _large_products(model.graph)
    weights = {weight.name: numpy_helper.to_array(weight) for weight in graph.initializer} | ROW_CONSTANTS
    nodes = [new for node in graph.node for new in (_by_step(node, weights) if node in large else [node])]
    constants = [numpy_helper.from_array(weight, name) for name, weight in weights.items()]
    model.graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, constants))
    onnx.save(model, file)


def _folded(file: Path) -> onnx.ModelProto:
    """This turns sliced and transposed weights into constants."""
    quant_pre_process(file, file, skip_symbolic_shape=True)
    return onnx.load(file)


def _large_products(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    sizes = {weight.name: np.prod(weight.dims) for weight in graph.initializer}
    return [
        node
        for node in graph.node
        if node.op_type == "MatMul"
        and sizes.get(node.input[1], 0) >= FEWEST_WEIGHTS
        and not node.name.startswith(EXACT)
    ]


def _by_step(product: onnx.NodeProto, weights: dict[str, NDArray[np.generic]]) -> list[onnx.NodeProto]:
    (x, weight), (y,) = product.input, product.output
    scales = np.abs(weights[weight]).max(0) / 63
    weights |= {weight: np.rint(weights[weight] / scales).astype(np.int8), f"{y}.scales": scales}
    eight_bits = [f"{y}.bytes", weight, "row_scale", f"{y}.scales", "row_zero"]
    return [
        helper.make_node("Abs", [x], [f"{y}.size"]),
        helper.make_node("ReduceMax", [f"{y}.size", "last_axis"], [f"{y}.most"]),
        helper.make_node("Max", [f"{y}.most", "least_peak"], [f"{y}.peak"]),
        helper.make_node("Div", [x, f"{y}.peak"], [f"{y}.unit"]),
        helper.make_node("QuantizeLinear", [f"{y}.unit", "row_scale", "row_zero"], [f"{y}.bytes"]),
        helper.make_node("MatMulIntegerToFloat", eight_bits, [f"{y}.product"], domain="com.microsoft"),
        helper.make_node("Mul", [f"{y}.product", f"{y}.peak"], [y]),
    ]
