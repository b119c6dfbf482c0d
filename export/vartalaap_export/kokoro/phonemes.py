"""The first half of the acoustic model: from phonemes to their encodings and durations."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_export.kokoro.albert import SYMBOLS, Albert
from vartalaap_export.kokoro.layers import STYLE, BiLstm, Convolution, StyledLayerNorm, padding_mask


def with_style(x: Tensor, style: Tensor) -> Tensor:
    return torch.cat([x, style[:, None].expand(-1, x.shape[1], -1)], dim=2)


class ContentEncoder(nn.Module):
    """What is said, whoever says it."""

    def __init__(self) -> None:
        super().__init__()
        self.symbols = nn.Embedding(SYMBOLS, 512)
        self.convs = nn.ModuleList(Convolution(512, 512, 5) for _ in range(3))
        self.norms = nn.ModuleList(nn.LayerNorm(512) for _ in range(3))
        self.lstm = BiLstm(512)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        x: Tensor = self.symbols(ids)
        for conv, norm in zip(self.convs, self.norms, strict=True):
            x = F.leaky_relu(norm(conv(x, mask)), 0.2)
        content: Tensor = self.lstm(x, mask)
        return content


class PhonemeModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.content = ContentEncoder()
        self.albert = Albert()
        self.lstms = nn.ModuleList(BiLstm(512 + STYLE) for _ in range(3))
        self.norms = nn.ModuleList(StyledLayerNorm(512) for _ in range(3))
        self.duration_lstm = BiLstm(512 + STYLE)
        self.duration_votes = nn.Linear(512, 50)

    def forward(self, ids: Tensor, lengths: Tensor, style: Tensor) -> tuple[Tensor, Tensor]:
        """Returns encodings (batch, phonemes, 1024) and unrounded durations in frames of 25 ms."""
        prosody_style = style[:, STYLE:]
        mask = padding_mask(lengths, ids).to(style.dtype)
        prosody = self.albert(ids, mask)
        for lstm, norm in zip(self.lstms, self.norms, strict=True):
            prosody = norm(lstm(with_style(prosody, prosody_style), mask), prosody_style)
        timing = self.duration_lstm(with_style(prosody, prosody_style), mask)
        durations = self.duration_votes(timing).sigmoid().sum(-1)
        return torch.cat([prosody, self.content(ids, mask)], dim=2), durations
