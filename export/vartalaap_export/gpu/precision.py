"""Which parts of a network run in half precision. torch and TensorRT both get it from here.

Only wide, weighted layers along time do: they are nearly all of the work, and forgive rounding.
All between them stays in fp32, and so do the narrow layers that give durations, pitch and levels,
the layers that give the norms their gains, and whatever is under `torch.autocast(enabled=False)`.
"""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.overrides import TorchFunctionMode

from vartalaap_engine.contract import CONTEXT_STEPS, Model
from vartalaap_engine.limits import blank_inputs

WEIGHTED = (F.linear, F.conv1d, F.conv_transpose1d)
NARROWEST_CHANNELS = 64
SURVEY_LENGTH = 2 * CONTEXT_STEPS + 4


class Halved(nn.Module):
    """Takes and gives fp32. It works on a copy."""

    def __init__(self, model: Model, network: nn.Module) -> None:
        super().__init__()
        network = copy.deepcopy(network)
        example = blank_inputs(model, rows=1, length=SURVEY_LENGTH)
        with torch.no_grad(), torch.autocast("cpu"), _Survey() as survey:
            network(*map(torch.tensor, example.values()))
        for weight in survey.forgiving:
            weight.data = weight.data.half()
        for layer in network.modules():
            if isinstance(layer, nn.LSTM):
                layer.half()
                layer.register_forward_pre_hook(lambda _, inputs: inputs[0].half())
                layer.register_forward_hook(lambda _, inputs, outputs: (outputs[0].float(), outputs[1]))
        self.network = network
        self.eval()

    def forward(self, *inputs: Tensor) -> Any:
        with _FollowWeights():
            return self.network(*inputs)


def keep_fp32_exact() -> None:
    """By default a GPU rounds the inputs of fp32 convolutions to TF32, which is as coarse as fp16."""
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cuda.matmul.allow_tf32 = False


class _Survey(TorchFunctionMode):
    """Notes the weights to halve. Autocast serves only to show where the definition turns it off."""

    def __init__(self) -> None:
        super().__init__()
        self.forgiving: set[Tensor] = set()

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func in WEIGHTED and torch.is_autocast_enabled("cpu"):
            x, weight = args[:2]
            along_time = x.dim() == 3 and min(x.shape[1:]) > 1
            wide = min(weight.shape[:2]) >= NARROWEST_CHANNELS
            if along_time and wide and isinstance(weight, nn.Parameter):
                self.forgiving |= {arg for arg in args[1:3] if isinstance(arg, Tensor)}
        with torch.autocast("cpu", enabled=False):
            return func(*args, **kwargs or {})


class _FollowWeights(TorchFunctionMode):
    """Runs each weighted layer in the precision of its weights."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func not in WEIGHTED or args[1].dtype != torch.float16:
            return func(*args, **kwargs or {})
        args = (args[0].half(), *args[1:])
        if args[0].is_cpu and not torch.jit.is_tracing():  # type: ignore[attr-defined,no-untyped-call]
            # A CPU's fp16 kernels are ten times as slow. This rounds the same values, and sums in fp32.
            args = tuple(arg.float() if isinstance(arg, Tensor) else arg for arg in args)
        return func(*args, **kwargs or {}).half().float()
