"""Layers that ignore padding, so that a row's result does not depend on its neighbours in a batch.

Their tensors are (batch, time, channels), which makes every large layer a plain matrix product.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_engine.contract import TIMBRE_WIDTH

# Each layer is given one half of a style.
STYLE = TIMBRE_WIDTH
EPSILON = 1e-5


def padding_mask(lengths: Tensor, like: Tensor) -> Tensor:
    """Ones over each row's real positions in `like`, which is (batch, time): (batch, time, 1)."""
    positions = torch.arange(like.shape[1], device=like.device)
    return (positions < lengths)[:, :, None].to(like.dtype)


def repeated(x: Tensor, times: int = 2) -> Tensor:
    """Each position so many times over. TensorRT cannot compile `interpolate` after an LSTM."""
    return x[:, :, None].expand(-1, -1, times, -1).flatten(1, 2)


def shifted(x: Tensor, count: int) -> list[Tensor]:
    """The views that a kernel of `count` taps sees, earliest first."""
    return [x[:, start : start + 1 - count or None] for start in range(count)]


def depthwise(x: Tensor, taps: Tensor, kernel: int) -> Tensor:
    """Convolves each channel by itself, without padding. `taps` is (kernel, channels)."""
    first, *others = (view * taps[place] for place, view in enumerate(shifted(x, kernel)))
    return sum(others, first)


def picked(x: Tensor, positions: Tensor) -> Tensor:
    """Each row at its own `positions`, which are (batch, n)."""
    row_starts = torch.arange(x.shape[0], device=x.device)[:, None] * x.shape[1]
    return F.embedding(row_starts + positions, x.flatten(0, 1))


def masked_mean(x: Tensor, mask: Tensor) -> Tensor:
    weights = mask / mask.sum(1, keepdim=True).clamp(min=1)
    return weights.transpose(1, 2) @ x


def masked_moments(x: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Each channel's mean and deviation over time, as an instance norm takes them."""
    mean = masked_mean(x, mask)
    centred = x - mean
    return mean, (masked_mean(centred * centred, mask) + EPSILON).sqrt()


class Convolution(nn.Module):
    """One matrix product for all taps, since runtimes do those far faster in 8 bits."""

    def __init__(self, channels: int, out_channels: int, kernel: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(kernel * out_channels, channels))
        self.bias = nn.Parameter(torch.empty(out_channels))
        self.kernel = kernel

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        reach = self.kernel // 2
        products = F.pad(F.linear(x * mask, self.weight), [0, 0, reach, reach])
        taps = products.chunk(self.kernel, dim=2)
        return sum((shifted(tap, self.kernel)[place] for place, tap in enumerate(taps)), self.bias)


class BiLstm(nn.Module):
    """Two one-way LSTMs. Each row is reversed within its own length, which needs no packed sequences."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(channels, 256, batch_first=True)
        self.backward = nn.LSTM(channels, 256, batch_first=True)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        mirrored = (mask.long().sum(1) - 1 - torch.arange(x.shape[1], device=x.device)).clamp(min=0)
        backward = picked(self.backward(picked(x, mirrored))[0], mirrored)
        return torch.cat([self.onward(x)[0], backward], dim=2)


class StyleAffine(nn.Linear):
    """The gain and offset, per channel, that a voice puts on normalised activations."""

    def __init__(self, channels: int) -> None:
        super().__init__(STYLE, 2 * channels)
        self.channels = channels

    def gain_and_offset(self, style: Tensor) -> tuple[Tensor, Tensor]:
        both = self(style)[:, None]
        return 1 + both[:, :, : self.channels], both[:, :, self.channels :]

    def scale_and_shift(self, style: Tensor, mean: Tensor, deviation: Tensor) -> tuple[Tensor, Tensor]:
        """Normalising and styling as one step."""
        gain, offset = self.gain_and_offset(style)
        scale = gain / deviation
        return scale, offset - mean * scale


class StyledLayerNorm(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.affine = StyleAffine(channels)

    def forward(self, x: Tensor, style: Tensor) -> Tensor:
        gain, offset = self.affine.gain_and_offset(style)
        return F.layer_norm(x, [self.affine.channels]) * gain + offset


class StyledInstanceNorm(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.affine = StyleAffine(channels)

    def forward(self, x: Tensor, style: Tensor, mask: Tensor) -> Tensor:
        scale, shift = self.affine.scale_and_shift(style, *masked_moments(x, mask))
        return x * scale + shift


class StyledBlock(nn.Module):
    """A residual pair of convolutions under styled instance norms, which may double the rate."""

    def __init__(self, channels: int, out_channels: int, upsample: bool = False) -> None:
        super().__init__()
        self.norm1 = StyledInstanceNorm(channels)
        self.conv1 = Convolution(channels, out_channels, 3)
        self.norm2 = StyledInstanceNorm(out_channels)
        self.conv2 = Convolution(out_channels, out_channels, 3)
        self.shortcut = (
            nn.Identity() if channels == out_channels else nn.Linear(channels, out_channels, bias=False)
        )
        self.upsample = Doubler(channels) if upsample else None

    def forward(self, x: Tensor, style: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        shortcut = self.shortcut(x)
        x = F.leaky_relu(self.norm1(x, style, mask), 0.2)
        if self.upsample is not None:
            x = self.upsample(x * mask)
            shortcut, mask = repeated(shortcut), repeated(mask)
        x = F.leaky_relu(self.norm2(self.conv1(x, mask), style, mask), 0.2)
        return (self.conv2(x, mask) + shortcut) * 0.5**0.5, mask


class Doubler(nn.Module):
    """A depthwise transposed convolution of kernel 3 and stride 2, spelt out as its two phases.

    ONNX Runtime would run the convolution as one tiny matrix product per channel.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(3, channels))
        self.bias = nn.Parameter(torch.empty(channels))

    def forward(self, x: Tensor) -> Tensor:
        following = torch.cat([x[:, 1:], torch.zeros_like(x[:, :1])], dim=1)
        even = x * self.weight[1]
        odd = x * self.weight[2] + following * self.weight[0]
        return torch.stack([even, odd], dim=2).flatten(1, 2) + self.bias
