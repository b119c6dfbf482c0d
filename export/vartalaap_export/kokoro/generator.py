"""The iSTFTNet generator, which teaches our vocoder. Its 48 instance norms need the whole sentence."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_export.kokoro.layers import EPSILON, StyleAffine
from vartalaap_export.kokoro.source import BINS, Source, Synthesis

HIDDEN = 512
DILATIONS = (1, 3, 5)

# `norm_and_snake` or a compiled form of it, with its `share` given.
Activate = Callable[[Tensor, Tensor, Tensor, Tensor], Tensor]


def activated(hidden: Tensor) -> Tensor:
    """As each stage first takes its input, and so as the features are heard."""
    return F.leaky_relu(hidden, 0.1)


def norm_and_snake(
    x: Tensor, gain: Tensor, offset: Tensor, alpha: Tensor, share: Tensor | float = 1
) -> Tensor:
    """`x` is (batch, time, channels), and all but the first `share` of each row is padding."""
    mask = torch.arange(x.shape[1], device=x.device)[None, :, None] < share * x.shape[1]
    weights = mask / mask.sum(1, keepdim=True)
    centred = x.float() - (x.float() * weights).sum(1, keepdim=True)
    styled = centred * (gain / ((centred.square() * weights).sum(1, keepdim=True) + EPSILON).sqrt()) + offset
    return ((styled + (alpha * styled).sin().square() * (1 / alpha)) * mask).to(x.dtype)


class SnakeConv(nn.Module):
    def __init__(self, channels: int, kernel: int, dilation: int) -> None:
        super().__init__()
        self.affine = StyleAffine(channels)
        self.alpha = nn.Parameter(torch.empty(1, channels, 1))
        self.conv = nn.Conv1d(channels, channels, kernel, dilation=dilation)
        self.reach = kernel // 2 * dilation

    def forward(self, x: Tensor, timbre: Tensor, activate: Activate) -> Tensor:
        with torch.autocast(x.device.type, enabled=False):
            gain, offset = self.affine.gain_and_offset(timbre)
            x, conv = activate(x.mT.contiguous(), gain, offset, self.alpha.flatten()).mT, self.conv
        # Kernels are up to twice as fast with channels last, which needs two dimensions.
        image = x[:, :, None].contiguous(memory_format=torch.channels_last)
        image = F.conv2d(image, conv.weight[:, :, None], conv.bias, 1, (0, self.reach), (1, *conv.dilation))
        return image[:, :, 0]


class SnakeBlock(nn.Module):
    def __init__(self, channels: int, kernel: int) -> None:
        super().__init__()
        self.dilated = nn.ModuleList(SnakeConv(channels, kernel, dilation) for dilation in DILATIONS)
        self.plain = nn.ModuleList(SnakeConv(channels, kernel, 1) for _ in DILATIONS)

    def forward(self, x: Tensor, timbre: Tensor, activate: Activate) -> Tensor:
        for dilated, plain in zip(self.dilated, self.plain, strict=True):
            x = plain(dilated(x, timbre, activate), timbre, activate) + x
        return x


class Stage(nn.Module):
    """Raises the rate, adds the source, and averages three blocks of different kernels."""

    def __init__(self, channels: int, factor: int, listen: nn.Conv1d, source_kernel: int) -> None:
        super().__init__()
        self.upsample = nn.ConvTranspose1d(2 * channels, channels, 2 * factor, factor, factor // 2)
        self.listen = listen
        self.source_block = SnakeBlock(channels, source_kernel)
        self.blocks = nn.ModuleList(SnakeBlock(channels, kernel) for kernel in (3, 7, 11))

    def forward(self, x: Tensor, source: Tensor, timbre: Tensor, activate: Activate) -> Tensor:
        x = self.upsample(activated(x))
        if self.listen.stride == (1,):
            # At its full rate the source has one column more.
            x = torch.cat([x[..., 1:2], x], dim=2)
        x = x + self.source_block(self.listen(source), timbre, activate)
        short, medium, long = (block(x, timbre, activate) for block in self.blocks)
        mean: Tensor = (short + medium + long) / 3
        return mean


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

    def forward(self, features: Tensor, timbre: Tensor, activate: Activate = norm_and_snake) -> Tensor:
        """`features` have time first."""
        x, pitch, phase, _ = torch.split(features.transpose(1, 2), [HIDDEN, 1, 1, 1], dim=1)
        with torch.autocast(features.device.type, enabled=False):
            source = self.source(pitch, phase)
        for stage in self.stages:
            x = stage(x, source, timbre, activate)
        with torch.autocast(features.device.type, enabled=False):
            samples: Tensor = self.synthesis(self.spectrum(F.leaky_relu(x.float(), 0.01)))
        return samples
