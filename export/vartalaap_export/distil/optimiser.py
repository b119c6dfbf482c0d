"""How both students learn: Muon for their inner matrices and AdamW for the rest, on one schedule."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from vartalaap.files import replacing
from vartalaap_export.reference import has_half_precision

WEIGHT_DECAY = 0.05
WARM_UP_STEPS = 100
# The rate falls by stairs, as a GPU records its step anew for each.
STAIRS = 20
INNER_LAYERS = ("listen", "expand", "contract", "ask", "attended")


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    peak_rate: float

    def rate(self, step: int) -> float:
        """Level for the first half, and then falling to a twentieth."""
        falling = 0.05 + round(2 * STAIRS * (1 - step / self.steps)) / STAIRS
        return self.peak_rate * min((step + 1) / WARM_UP_STEPS, 1, falling)


class _KeepFloat32(TorchFunctionMode):
    """Muon insists on bfloat16, which is ten times as slow on a CPU that lacks it."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return args[0].clone() if func is Tensor.bfloat16 else func(*args, **kwargs or {})


class Optimiser:
    def __init__(self, student: nn.Module) -> None:
        self._parameters = list(student.parameters())
        inner = {
            module.weight: None
            for name, module in student.named_modules()
            if isinstance(module, nn.Linear) and name.endswith(INNER_LAYERS)
        }
        others = [parameter for parameter in self._parameters if parameter not in inner]
        on_gpu = others[0].is_cuda
        self.parts = [
            torch.optim.Muon(list(inner), weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(
                others, betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY / 5, fused=True, capturable=on_gpu
            ),
        ]

    def step(self, losses: list[Tensor], rate: float) -> None:
        torch.autograd.backward(losses)
        nn.utils.clip_grad_norm_(self._parameters, 1.0)
        with nullcontext() if has_half_precision(losses[0].device) else _KeepFloat32():
            for part in self.parts:
                part.param_groups[0]["lr"] = rate
                part.step()
                part.zero_grad()


def save_weights(student: nn.Module, file: Path) -> None:
    with replacing(file) as partial:
        torch.save({name: weight.half().cpu() for name, weight in student.state_dict().items()}, partial)
