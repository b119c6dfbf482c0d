"""Layers that ignore padding, so that a row's result does not depend on its neighbours in a batch."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_engine.contract import TIMBRE_WIDTH

# Each layer is given one half of a style.
STYLE = TIMBRE_WIDTH
EPSILON = 1e-5


def padding_mask(lengths: Tensor, like: Tensor) -> Tensor:
    """Ones over each row's real positions along the last axis of `like`: (batch, 1) to (batch, 1, time)."""
    positions = torch.arange(like.shape[-1], device=like.device)
    return (positions < lengths)[:, None].to(like.dtype)


def repeated(x: Tensor, times: int = 2) -> Tensor:
    """Each position so many times over. TensorRT cannot compile `interpolate` after an LSTM."""
    return x[..., None].expand(-1, -1, -1, times).flatten(2)


def masked_mean(x: Tensor, mask: Tensor) -> Tensor:
    weights = mask / mask.sum(-1, keepdim=True).clamp(min=1)
    return x @ weights.transpose(1, 2)


def masked_moments(x: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Each channel's mean and deviation over time, as an instance norm takes them."""
    mean = masked_mean(x, mask)
    centred = x - mean
    return mean, (masked_mean(centred * centred, mask) + EPSILON).sqrt()


class BiLstm(nn.Module):
    """Two one-way LSTMs. Each row is reversed within its own length, which needs no packed sequences."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(channels, 256)
        self.backward = nn.LSTM(channels, 256)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        x = x.permute(2, 0, 1)
        batch = torch.arange(x.shape[1], device=x.device)
        positions = torch.arange(x.shape[0], device=x.device)[:, None]
        mirrored = (mask.long().sum((1, 2)) - 1 - positions).clamp(min=0)
        rows = mirrored * x.shape[1] + batch

        def reverse(sequence: Tensor) -> Tensor:
            return F.embedding(rows, sequence.flatten(0, 1))

        both = torch.cat([self.onward(x)[0], reverse(self.backward(reverse(x))[0])], dim=2)
        return both.permute(1, 2, 0)


class StyleAffine(nn.Linear):
    """The gain and offset, per channel, that a voice puts on normalised activations."""

    def __init__(self, channels: int) -> None:
        super().__init__(STYLE, 2 * channels)
        self.channels = channels

    def gain_and_offset(self, style: Tensor) -> tuple[Tensor, Tensor]:
        both = self(style)[:, :, None]
        return 1 + both[:, : self.channels], both[:, self.channels :]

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
        return F.layer_norm(x.transpose(1, 2), [self.affine.channels]).transpose(1, 2) * gain + offset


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
        self.conv1 = nn.Conv1d(channels, out_channels, 3, padding=1)
        self.norm2 = StyledInstanceNorm(out_channels)
        self.conv2 = nn.Conv1d(out_channels, out_channels, 3, padding=1)
        self.shortcut = (
            nn.Identity() if channels == out_channels else nn.Conv1d(channels, out_channels, 1, bias=False)
        )
        self.upsample = Doubler(channels) if upsample else None

    def forward(self, x: Tensor, style: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        shortcut = self.shortcut(x)
        x = F.leaky_relu(self.norm1(x, style, mask), 0.2) * mask
        if self.upsample is not None:
            shortcut, mask = repeated(shortcut), repeated(mask)
            x = self.upsample(x) * mask
        x = F.leaky_relu(self.norm2(self.conv1(x), style, mask), 0.2) * mask
        return (self.conv2(x) + shortcut) * 0.5**0.5, mask


class Doubler(nn.Module):
    """A depthwise transposed convolution of kernel 3 and stride 2, spelt out as its two phases.

    ONNX Runtime would run the convolution as one tiny matrix product per channel.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(channels, 1, 3))
        self.bias = nn.Parameter(torch.empty(channels))

    def forward(self, x: Tensor) -> Tensor:
        following = torch.cat([x[:, :, 1:], torch.zeros_like(x[:, :, :1])], dim=2)
        even = x * self.weight[:, :, 1]
        odd = x * self.weight[:, :, 2] + following * self.weight[:, :, 0]
        return torch.stack([even, odd], dim=3).flatten(2) + self.bias[:, None]
