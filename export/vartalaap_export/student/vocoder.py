"""A small network that plays the synthesiser. Every layer is local in time, so it streams exactly."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_engine.contract import CONDITION_WIDTH, CONTEXT_STEPS, TIMBRE_WIDTH
from vartalaap_export.kokoro.frames import LOWEST_SPOKEN_HZ
from vartalaap_export.kokoro.generator import HIDDEN, activated
from vartalaap_export.kokoro.layers import depthwise, shifted
from vartalaap_export.kokoro.source import VOICED_HZ
from vartalaap_export.student.fourier import trim
from vartalaap_export.student.synthesiser import CONTROL_WIDTHS, Synthesiser

TRAINED = Path(__file__).with_name("vocoder.pt")
WIDTH = 320
# The first layer, each block and the synthesiser all use up one of the `CONTEXT_STEPS`.
BLOCKS = 7
KERNEL = 3
VOICE_WIDTH = 256
PITCH_BANDS = 30


def summarise(pitch: Tensor, mask: Tensor) -> Tensor:
    """The teacher's sound depends on how much of the chunk is silent or voiced. Both are (batch, steps)."""
    steps = mask.sum(1, keepdim=True)
    # A ramp, as with a threshold one step's rounding would move the whole chunk's sound.
    voiced = mask * ((pitch - LOWEST_SPOKEN_HZ) / 20 + 0.5).clamp(0, 1)
    voiced_steps = voiced.sum(1, keepdim=True).clamp(min=1)
    octaves = (voiced * (pitch.clamp(min=VOICED_HZ) / 160).log2()).sum(1, keepdim=True) / voiced_steps
    return torch.cat([200 / steps - 1, 4 * voiced_steps / steps - 2, octaves], dim=1)


class Block(nn.Module):
    """ConvNeXt with a gated layer, under a norm that the voice modulates."""

    def __init__(self) -> None:
        super().__init__()
        self.taps = nn.Parameter(0.3 * torch.randn(KERNEL, WIDTH) + torch.eye(KERNEL)[KERNEL // 2, :, None])
        self.modulation = nn.Linear(VOICE_WIDTH, 2 * WIDTH)
        self.expand = nn.Linear(WIDTH, 4 * WIDTH)
        self.contract = nn.Linear(2 * WIDTH, WIDTH)
        nn.init.zeros_(self.modulation.weight)

    def forward(self, x: Tensor, voice: Tensor) -> Tensor:
        gain, offset = torch.split(self.modulation(voice), WIDTH, dim=2)
        normal = F.layer_norm(depthwise(x, self.taps, KERNEL), [WIDTH]) * (1 + gain) + offset
        gate, value = torch.split(self.expand(normal), 2 * WIDTH, dim=2)
        result: Tensor = trim(x, KERNEL // 2) + self.contract(F.silu(gate) * value)
        return result


class Vocoder(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self) -> None:
        super().__init__()
        # Of each hidden channel of the features, as measured when training starts.
        self.register_buffer("mean", torch.zeros(HIDDEN))
        self.register_buffer("deviation", torch.ones(HIDDEN))
        self.voice = nn.Linear(CONDITION_WIDTH, VOICE_WIDTH)
        self.listen = nn.Linear(KERNEL * (HIDDEN + PITCH_BANDS + 2), WIDTH)
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.controls = nn.Linear(WIDTH, sum(CONTROL_WIDTHS.values()))
        self.synthesiser = Synthesiser()
        nn.init.zeros_(self.controls.weight)
        nn.init.zeros_(self.controls.bias)

    def forward(self, features: Tensor, condition: Tensor) -> Tensor:
        """Samples (batch, time). The features have `CONTEXT_STEPS` more on each side than that."""
        return self.play(self.control(features, condition), features)

    def control(self, features: Tensor, condition: Tensor) -> Tensor:
        hidden = (activated(features[:, :, :HIDDEN]) - self.mean) / self.deviation
        x = torch.cat([hidden, _pitch_code(features[:, :, HIDDEN : HIDDEN + 1])], dim=2)
        x = self.listen(torch.cat(shifted(x, KERNEL), dim=2))
        # A timbre's values are small.
        timbre, summary = 6 * condition[:, :TIMBRE_WIDTH], condition[:, TIMBRE_WIDTH:]
        voice = F.silu(self.voice(torch.cat([timbre, summary], dim=1)))[:, None]
        for block in self.blocks:
            x = block(x.float(), voice)
        with torch.autocast(features.device.type, enabled=False):
            controls: Tensor = self.controls(F.layer_norm(x, [WIDTH]))
        return controls

    def play(self, controls: Tensor, features: Tensor) -> Tensor:
        pitch, phase, step_numbers = (trim(features[:, :, HIDDEN + n], CONTEXT_STEPS - 2) for n in range(3))
        with torch.autocast(features.device.type, enabled=False):
            samples: Tensor = self.synthesiser(controls, pitch, phase, trim(step_numbers, 1))
        return samples.flatten(1)


def _pitch_code(pitch: Tensor) -> Tensor:
    """Whether it is voiced, its height, and which bands it is near."""
    log_pitch = pitch.clamp(min=VOICED_HZ).log()
    bands = torch.linspace(3.6, 6.3, PITCH_BANDS, device=pitch.device)
    nearness = 3 * (-((log_pitch - bands) / 0.12).square()).exp()
    return torch.cat([3 * (pitch > VOICED_HZ).to(pitch.dtype), 2 * (log_pitch - 4.5), nearness], dim=2)


def load_vocoder(file: Path = TRAINED) -> Vocoder:
    vocoder = Vocoder()
    vocoder.load_state_dict(torch.load(file))
    return vocoder.eval().requires_grad_(False)
