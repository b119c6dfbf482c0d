"""The iSTFTNet generator, which runs on a whole sentence or on a window of one.

Its 48 instance norms are the only part that is not local in time, so the caller supplies them.
On a window no convolution is padded: each layer uses up some of the context, and computes no more
than later layers need. The result equals that stretch of the whole.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_engine.contract import CONTEXT_STEPS
from vartalaap_export.kokoro.layers import StyleAffine
from vartalaap_export.kokoro.source import BINS, HOP, Source, Synthesis

HIDDEN = 512
DILATIONS = (1, 3, 5)

# Normalises a layer's input, and passes it through `snake`.
Activate = Callable[[Tensor, "SnakeConv"], Tensor]


class Margins(NamedTuple):
    """Columns of context on each side of a window, at one stage's rate."""

    upsampled: int
    source: int
    output: int


WINDOW_MARGINS = (
    Margins(upsampled=10 * CONTEXT_STEPS, source=10 * CONTEXT_STEPS, output=12),
    Margins(upsampled=6 * 12, source=60 * CONTEXT_STEPS, output=4),
)


def crop(x: Tensor, margin: int) -> Tensor:
    return x[..., margin:-margin] if margin else x


def activated(hidden: Tensor) -> Tensor:
    """As each stage first takes its input, and so as the features are heard."""
    return F.leaky_relu(hidden, 0.1)


def snake(x: Tensor, alpha: Tensor) -> Tensor:
    sine = (alpha * x).sin()
    return x + sine * sine * (1 / alpha)


class SnakeConv(nn.Module):
    def __init__(self, channels: int, kernel: int, dilation: int) -> None:
        super().__init__()
        self.affine = StyleAffine(channels)
        self.alpha = nn.Parameter(torch.empty(1, channels, 1))
        self.conv = nn.Conv1d(channels, channels, kernel, dilation=dilation)
        self.reach = kernel // 2 * dilation

    def forward(self, x: Tensor, activate: Activate, padded: bool) -> Tensor:
        x, conv, padding = activate(x, self), self.conv, self.reach * padded
        if not padded or torch.onnx.is_in_onnx_export():
            return F.conv1d(x, conv.weight, conv.bias, 1, padding, conv.dilation)
        # Kernels are up to twice as fast with channels last, which needs two dimensions.
        image = x[:, :, None].contiguous(memory_format=torch.channels_last)
        image = F.conv2d(image, conv.weight[:, :, None], conv.bias, 1, (0, padding), (1, *conv.dilation))
        return image[:, :, 0]


class SnakeBlock(nn.Module):
    def __init__(self, channels: int, kernel: int) -> None:
        super().__init__()
        self.dilated = nn.ModuleList(SnakeConv(channels, kernel, dilation) for dilation in DILATIONS)
        self.plain = nn.ModuleList(SnakeConv(channels, kernel, 1) for _ in DILATIONS)
        self.reaches = [kernel // 2 * (dilation + 1) for dilation in DILATIONS]
        self.reach = sum(self.reaches)

    def forward(self, x: Tensor, activate: Activate, padded: bool) -> Tensor:
        for dilated, plain, reach in zip(self.dilated, self.plain, self.reaches, strict=True):
            x = plain(dilated(x, activate, padded), activate, padded) + (x if padded else crop(x, reach))
        return x


class Stage(nn.Module):
    """Raises the rate, adds the source, and averages three blocks of different kernels."""

    def __init__(self, channels: int, factor: int, listen: nn.Conv1d, source_kernel: int) -> None:
        super().__init__()
        self.upsample = nn.ConvTranspose1d(2 * channels, channels, 2 * factor, factor, factor // 2)
        self.listen = listen
        self.source_block = SnakeBlock(channels, source_kernel)
        blocks = [SnakeBlock(channels, kernel) for kernel in (3, 7, 11)]
        self.blocks = nn.ModuleList(blocks)
        self.reaches = [block.reach for block in blocks]

    def forward(self, x: Tensor, source: Tensor, activate: Activate, margins: Margins | None) -> Tensor:
        x = self.upsample(activated(x))
        if self.listen.stride == (1,):
            # At its full rate the source has one column more.
            x = torch.cat([x[..., 1:2], x], dim=2)
        source = self.listen(source)
        inputs = (
            self._whole(x, source, activate)
            if margins is None
            else self._window(x, source, activate, margins)
        )
        short, medium, long = (
            block(x, activate, margins is None) for block, x in zip(self.blocks, inputs, strict=True)
        )
        mean: Tensor = (short + medium + long) / 3
        return mean

    def _whole(self, x: Tensor, source: Tensor, activate: Activate) -> list[Tensor]:
        return [x + self.source_block(source, activate, True)] * len(self.blocks)

    def _window(self, x: Tensor, source: Tensor, activate: Activate, margins: Margins) -> list[Tensor]:
        needed = margins.output + max(self.reaches)
        source = crop(source, margins.source - needed - self.source_block.reach)
        x = crop(x, margins.upsampled - needed) + self.source_block(source, activate, False)
        return [crop(x, max(self.reaches) - reach) for reach in self.reaches]


class Generator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.source = Source()
        self.stages = nn.ModuleList(
            [
                Stage(256, 10, nn.Conv1d(2 * BINS, 256, 12, stride=6, padding=3), source_kernel=7),
                Stage(128, 6, nn.Conv1d(2 * BINS, 128, 1), source_kernel=11),
            ]
        )
        self.spectrum = nn.Conv1d(128, 2 * BINS, 7, padding=3)
        self.synthesis = Synthesis()

    def forward(self, features: Tensor, activate: Activate, windowed: bool) -> Tensor:
        """`features` have time first. A window has `CONTEXT_STEPS` more on each side than it gives."""
        x, pitch, phase, _ = torch.split(features.transpose(1, 2), [HIDDEN, 1, 1, 1], dim=1)
        with torch.autocast(features.device.type, enabled=False):
            source = self.source(pitch, phase)
        for stage, margins in zip(self.stages, WINDOW_MARGINS, strict=True):
            x = stage(x, source, activate, margins if windowed else None)
        with torch.autocast(features.device.type, enabled=False):
            samples: Tensor = self.synthesis(self.spectrum(F.leaky_relu(x.float(), 0.01)))
        return crop(samples, WINDOW_MARGINS[-1].output * HOP) if windowed else samples

    def first_layers(self) -> tuple[nn.Module, SnakeConv]:
        """The first upsampling, and the cheapest convolution that follows it."""
        upsample, conv = (
            self.get_submodule(f"stages.0.{name}") for name in ("upsample", "blocks.0.dilated.0")
        )
        return upsample, cast(SnakeConv, conv)

    def affines(self) -> list[StyleAffine]:
        """The norms, in the order in which `forward` asks for them."""
        blocks = (module for module in self.modules() if isinstance(module, SnakeBlock))
        pairs = (pair for block in blocks for pair in zip(block.dilated, block.plain, strict=True))
        return [conv.affine for pair in pairs for conv in pair if isinstance(conv, SnakeConv)]
