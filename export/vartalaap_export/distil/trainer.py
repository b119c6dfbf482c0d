"""One step of training, and all the state that must outlive a stop."""

import math
from copy import deepcopy
from pathlib import Path

import torch
from torch import Tensor, nn

from vartalaap.files import replacing
from vartalaap_export.distil.course import Crops, losses
from vartalaap_export.distil.losses import SpectralLoss
from vartalaap_export.distil.optimiser import Optimiser
from vartalaap_export.distil.replay import Replayed
from vartalaap_export.reference import has_half_precision
from vartalaap_export.student.vocoder import Vocoder

# The weights that are served are an average over about this many steps.
AVERAGED_STEPS = 1000


class Trainer:
    def __init__(self, student: Vocoder, device: torch.device) -> None:
        self.device = device
        self.steps = 0
        self.student = student.to(device).train().requires_grad_()
        self.average = deepcopy(self.student).eval().requires_grad_(False)
        self._loss = SpectralLoss().to(device)
        self._half_precision = has_half_precision(device)
        self._optimiser = Optimiser(student)
        self._compiled_losses = torch.compile(self._losses, fullgraph=True, dynamic=False)
        self._update = Replayed(self._learn) if device.type == "cuda" else self._learn

    def step(self, batch: Crops, rate: float) -> None:
        self._update(batch, rate)
        self.steps += 1
        averages, latest = ([each.data for each in net.parameters()] for net in (self.average, self.student))
        torch._foreach_lerp_(averages, latest, 1 / min(AVERAGED_STEPS, 1 + self.steps / 10))

    @torch.no_grad()
    def validate(self, batch: Crops) -> dict[str, float]:
        found = {name: loss.item() for name, loss in self._losses(self.average, batch).items()}
        if not math.isfinite(sum(found.values())):
            raise FloatingPointError("Training has diverged. Go on from the checkpoint at a lower --rate.")
        return found

    def save(self, file: Path) -> None:
        with replacing(file) as partial:
            torch.save((self.steps, [part.state_dict() for part in self._parts()]), partial)

    def resume(self, file: Path) -> None:
        self.steps, states = torch.load(file, map_location=self.device)
        for part, state in zip(self._parts(), states, strict=True):
            part.load_state_dict(state)

    def _parts(self) -> list[nn.Module | torch.optim.Optimizer]:
        return [self.student, self.average, *self._optimiser.parts]

    def _learn(self, batch: Crops, rate: float) -> None:
        self._optimiser.step(list(self._compiled_losses(self.student, batch).values()), rate)

    def _losses(self, student: Vocoder, batch: Crops) -> dict[str, Tensor]:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._half_precision):
            return losses(student, batch, self._loss)
