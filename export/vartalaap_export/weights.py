"""Loads the published ONNX file's weights into our torch definition."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from vartalaap_export.kokoro.frames import FrameModel
from vartalaap_export.kokoro.generator import Generator
from vartalaap_export.kokoro.phonemes import PhonemeModel

Weights = Iterator[tuple[str, NDArray[np.float32]]]

# From the published names to ours. Every rule that matches is applied, in this order.
RENAMES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"^encoder\.(predictor\.)?|^decoder\.decoder\.", ""),
    (r"^bert\.encoder\.albert_layer_groups\.0\.albert_layers\.0\.", "bert."),
    (r"^bert\.embeddings\.word_embeddings", "bert.embeddings.symbols"),
    (r"^bert\.embeddings\.position_embeddings", "bert.embeddings.positions"),
    (r"^bert\.embeddings\.token_type_embeddings", "bert.embeddings.segments"),
    (r"^bert\.embeddings\.LayerNorm", "bert.embeddings.norm"),
    (r"^bert\.encoder\.embedding_hidden_mapping_in", "bert.widen"),
    (r"^bert\.attention\.dense", "bert.attended"),
    (r"^bert\.attention\.LayerNorm", "bert.attention_norm"),
    (r"^bert\.attention\.", "bert."),
    (r"^bert\.ffn_output", "bert.contract"),
    (r"^bert\.ffn", "bert.expand"),
    (r"^bert\.full_layer_layer_norm", "bert.output_norm"),
    (r"^bert_encoder", "bert.narrow"),
    (r"^bert\.", "phonemes.albert."),
    (r"^text_encoder\.lstms\.([024])", lambda match: f"phonemes.lstms.{int(match[1]) // 2}"),
    (r"^text_encoder\.lstms\.([135])", lambda match: f"phonemes.norms.{int(match[1]) // 2}"),
    (r"^text_encoder\.embedding", "text_encoder.symbols"),
    (r"^text_encoder\.cnn\.(\d)\.0", r"text_encoder.convs.\1"),
    (r"^text_encoder\.cnn\.(\d)\.1\.gamma", r"text_encoder.norms.\1.weight"),
    (r"^text_encoder\.cnn\.(\d)\.1\.beta", r"text_encoder.norms.\1.bias"),
    (r"^text_encoder", "phonemes.content"),
    (r"^lstm", "phonemes.duration_lstm"),
    (r"^duration_proj\.linear_layer", "phonemes.duration_votes"),
    (r"^shared", "frames.lstm"),
    (r"^F0", "frames.pitch"),
    (r"^N", "frames.energy"),
    (r"(pitch|energy)\.", r"\1.blocks."),
    (r"_proj\.", ".project."),
    (r"_conv\.", "_per_frame."),
    (r"^asr_res\.0", "frames.reminder"),
    (r"^(encode|decode)\.", r"frames.\1."),
    (r"conv1x1", "shortcut"),
    (r"pool", "upsample"),
    (r"m_source\.l_linear", "source.mix"),
    (r"ups\.(\d)", r"stages.\1.upsample"),
    (r"noise_convs\.(\d)", r"stages.\1.listen"),
    (r"noise_res\.(\d)", r"stages.\1.source_block"),
    (r"resblocks\.(\d)", lambda match: "stages.{}.blocks.{}".format(*divmod(int(match[1]), 3))),
    (r"(adain|convs|alpha)1\.(\d)", r"dilated.\2.\1"),
    (r"(adain|convs|alpha)2\.(\d)", r"plain.\2.\1"),
    (r"convs\.(?=weight|bias)", "conv."),
    (r"(adain\.)?fc\.", "affine."),
    (r"conv_post", "spectrum"),
]


class Kokoro(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.phonemes = PhonemeModel()
        self.frames = FrameModel()
        self.generator = Generator()


def load_kokoro(onnx_file: Path) -> Kokoro:
    with torch.device("meta"):
        model = Kokoro()
    published = _published_weights(onnx.load(onnx_file).graph)
    weights = {_our_name(name): torch.tensor(array).contiguous() for name, array in published}
    shaped = {name: _shaped(weights[name], ours) for name, ours in model.state_dict().items()}
    model.load_state_dict(shaped, assign=True)
    return model.eval().requires_grad_(False)


def _shaped(weight: Tensor, ours: Tensor) -> Tensor:
    """Most convolutions are matrices here, with one tap's rows after another's."""
    return weight if weight.ndim == ours.ndim else weight.permute(2, 0, 1).reshape(ours.shape)


def _our_name(name: str) -> str:
    for pattern, replacement in RENAMES:
        name = re.sub(pattern, replacement, name)
    return name


def _published_weights(graph: onnx.GraphProto) -> Weights:
    """Most tensors kept their names. Those that the export folded are named after their bias or node."""
    arrays = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    yield from arrays.items()
    bias_added_to = {node.input[1]: node.input[0] for node in graph.node if node.op_type == "Add"}
    for node in graph.node:
        path = ".".join(node.name.split("/")[1:-1])
        if node.op_type == "LSTM":
            yield from _lstm_weights(path, *(arrays[name] for name in node.input[1:4]))
        elif node.op_type == "MatMul" and node.input[1] in arrays:
            yield bias_added_to[node.output[0]].replace(".bias", ".weight"), arrays[node.input[1]].T
        elif node.op_type in ("Conv", "ConvTranspose"):
            owner = node.input[2].removesuffix(".bias") if len(node.input) > 2 else path
            yield f"{owner}.weight", arrays[node.input[1]]


def _lstm_weights(
    path: str, inputs: NDArray[np.float32], recurrent: NDArray[np.float32], biases: NDArray[np.float32]
) -> Weights:
    for index, direction in enumerate(["onward", "backward"]):
        parts = [inputs[index], recurrent[index], *np.split(biases[index], 2)]
        for name, part in zip(["weight_ih", "weight_hh", "bias_ih", "bias_hh"], parts, strict=True):
            enter, output, forget, cell = np.split(part, 4)
            yield f"{path}.{direction}.{name}_l0", np.concatenate([enter, forget, cell, output])
