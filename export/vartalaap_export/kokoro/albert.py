"""ALBERT over phonemes: one transformer layer, applied twelve times."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

SYMBOLS = 178
WIDTH = 768
HEADS = 12
REPEATS = 12


class Albert(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.symbols = nn.Embedding(SYMBOLS, 128)
        self.positions = nn.Embedding(512, 128)
        self.segments = nn.Embedding(2, 128)
        self.embedding_norm = nn.LayerNorm(128, eps=1e-12)
        self.widen = nn.Linear(128, WIDTH)
        self.query = nn.Linear(WIDTH, WIDTH)
        self.key = nn.Linear(WIDTH, WIDTH)
        self.value = nn.Linear(WIDTH, WIDTH)
        self.attended = nn.Linear(WIDTH, WIDTH)
        self.attention_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.expand = nn.Linear(WIDTH, 2048)
        self.contract = nn.Linear(2048, WIDTH)
        self.output_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.narrow = nn.Linear(WIDTH, 512)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        positions = self.positions(torch.arange(ids.shape[1], device=ids.device))
        x = self.widen(self.embedding_norm(self.symbols(ids) + positions + self.segments.weight[0]))
        ignore_padding = (mask.transpose(1, 2)[:, None] - 1) * 1e4
        for _ in range(REPEATS):
            x = self.attention_norm(x + self._attend(x, ignore_padding))
            x = self.output_norm(x + self.contract(F.gelu(self.expand(x), approximate="tanh")))
        narrowed: Tensor = self.narrow(x)
        return narrowed

    def _attend(self, x: Tensor, bias: Tensor) -> Tensor:
        query, key, value = (
            project(x).reshape(x.shape[0], -1, HEADS, WIDTH // HEADS).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        weights = (query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5 + bias).softmax(-1)
        attended: Tensor = self.attended((weights @ value).transpose(1, 2).flatten(2))
        return attended
