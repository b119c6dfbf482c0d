"""ALBERT over phonemes: one transformer layer, applied twelve times."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

SYMBOLS = 178
WIDTH = 768
OUTPUT_WIDTH = 512
HEADS = 12
REPEATS = 12


def attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor, heads: int) -> Tensor:
    width = int(query.shape[2]) // heads
    query, key, value = (x.reshape(x.shape[0], -1, heads, width).transpose(1, 2) for x in (query, key, value))
    ignore_padding = (mask.transpose(1, 2)[:, None] - 1) * 1e4
    weights = (query @ key.transpose(2, 3) * width**-0.5 + ignore_padding).softmax(-1)
    attended: Tensor = (weights @ value).transpose(1, 2).flatten(2)
    return attended


class Embeddings(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.symbols = nn.Embedding(SYMBOLS, 128)
        self.positions = nn.Embedding(512, 128)
        self.segments = nn.Embedding(2, 128)
        self.norm = nn.LayerNorm(128, eps=1e-12)

    def forward(self, ids: Tensor) -> Tensor:
        positions = self.positions(torch.arange(ids.shape[1], device=ids.device))
        embedded: Tensor = self.norm(self.symbols(ids) + positions + self.segments.weight[0])
        return embedded


class Albert(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embeddings = Embeddings()
        self.widen = nn.Linear(128, WIDTH)
        self.query = nn.Linear(WIDTH, WIDTH)
        self.key = nn.Linear(WIDTH, WIDTH)
        self.value = nn.Linear(WIDTH, WIDTH)
        self.attended = nn.Linear(WIDTH, WIDTH)
        self.attention_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.expand = nn.Linear(WIDTH, 2048)
        self.contract = nn.Linear(2048, WIDTH)
        self.output_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.narrow = nn.Linear(WIDTH, OUTPUT_WIDTH)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        x = self.widen(self.embeddings(ids))
        for _ in range(REPEATS):
            attended = attend(self.query(x), self.key(x), self.value(x), mask, HEADS)
            x = self.attention_norm(x + self.attended(attended))
            x = self.output_norm(x + self.contract(F.gelu(self.expand(x), approximate="tanh")))
        narrowed: Tensor = self.narrow(x)
        return narrowed
