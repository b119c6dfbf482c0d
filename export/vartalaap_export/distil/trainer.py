"""One step of training, and all the state that must outlive a stop."""

from collections.abc import Callable
from contextlib import nullcontext
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.overrides import TorchFunctionMode

from vartalaap.files import replacing
from vartalaap_export.distil.batches import Batch
from vartalaap_export.distil.losses import SpectralLoss
from vartalaap_export.kokoro.generator import HIDDEN
from vartalaap_export.reference import has_bfloat16
from vartalaap_export.student.synthesiser import NOISE_STEPS
from vartalaap_export.student.vocoder import FastVocoder

WEIGHT_DECAY = 0.05
# The width of the noise that stands in for the 8-bit acoustic model's.
FEATURE_NOISE = 0.25
# The weights that are served are an average over about this many steps.
AVERAGED_STEPS = 300


class _KeepFloat32(TorchFunctionMode):
    """Muon insists on bfloat16, which is ten times as slow on a CPU that lacks it."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return args[0].clone() if func is Tensor.bfloat16 else func(*args, **kwargs or {})


class Trainer:
    def __init__(self, student: FastVocoder, device: torch.device) -> None:
        self.device = device
        self._bfloat16 = has_bfloat16(device)
        self.steps = 0
        self.student = student.to(device).train().requires_grad_()
        self.average = deepcopy(self.student).eval().requires_grad_(False)
        self.loss = SpectralLoss().to(device)
        inner = {
            module.weight: None
            for name, module in student.named_modules()
            if isinstance(module, nn.Linear) and name.endswith(("listen", "expand", "contract"))
        }
        others = [parameter for parameter in student.parameters() if parameter not in inner]
        self._optimisers = [
            # The usual five iterations take a third of a CPU's step.
            torch.optim.Muon(
                list(inner), weight_decay=WEIGHT_DECAY, ns_steps=3, adjust_lr_fn="match_rms_adamw"
            ),
            torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY / 5, fused=True),
        ]
        self._compiled_losses = torch.compile(self._losses, fullgraph=True, dynamic=False)

    def step(self, batch: Batch, rate: float) -> None:
        batch = batch.to(self.device)
        hidden = batch.features[:, :, :HIDDEN]
        hidden.add_(torch.rand_like(hidden) - 0.5, alpha=FEATURE_NOISE)
        torch.autograd.backward(list(self._compiled_losses(self.student, batch).values()))
        nn.utils.clip_grad_norm_(self.student.parameters(), 1.0, error_if_nonfinite=True)
        with nullcontext() if self._bfloat16 else _KeepFloat32():
            for optimiser in self._optimisers:
                optimiser.param_groups[0]["lr"] = rate
                optimiser.step()
                optimiser.zero_grad()
        self.steps += 1
        for average, parameter in zip(self.average.parameters(), self.student.parameters(), strict=True):
            average.lerp_(parameter.detach(), 1 / min(AVERAGED_STEPS, 1 + self.steps / 10))

    @torch.no_grad()
    def validate(self, batch: Batch) -> dict[str, float]:
        losses = self._losses(self.average, batch.to(self.device))
        return {name: loss.item() for name, loss in losses.items()}

    def save(self, file: Path) -> None:
        with replacing(file) as partial:
            torch.save((self.steps, [part.state_dict() for part in self._parts()]), partial)

    def resume(self, file: Path) -> None:
        self.steps, states = torch.load(file, map_location=self.device)
        for part, state in zip(self._parts(), states, strict=True):
            part.load_state_dict(state)

    def _parts(self) -> list[nn.Module | torch.optim.Optimizer]:
        return [self.student, self.average, *self._optimisers]

    def _losses(self, student: FastVocoder, batch: Batch) -> dict[str, Tensor]:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._bfloat16):
            controls = student.control(batch.features, batch.condition)
        audio = student.play(controls, batch.features)
        # The last feature is the step's number, which picks the noise.
        later = F.pad(batch.features.new_full([1], NOISE_STEPS // 2), [batch.features.shape[2] - 1, 0])
        redrawn = student.play(controls.detach(), batch.features + later)
        losses: dict[str, Tensor] = self.loss(audio, redrawn, batch.audio)
        return losses
