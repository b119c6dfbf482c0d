"""Stands in for ALBERT at a 24th of its work: what each phoneme's place means for the prosody."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_export.kokoro.albert import OUTPUT_WIDTH, Embeddings, attend
from vartalaap_export.kokoro.layers import depthwise

TRAINED = Path(__file__).with_name("phrasing.pt")
WIDTH = 256
HEADS = 4
BLOCKS = 4
KERNEL = 7


class Block(nn.Module):
    """A gated convolution reads the word, and attention the sentence."""

    def __init__(self) -> None:
        super().__init__()
        self.taps = nn.Parameter(torch.randn(KERNEL, WIDTH) * KERNEL**-0.5)
        self.expand = nn.Linear(WIDTH, 4 * WIDTH)
        self.contract = nn.Linear(2 * WIDTH, WIDTH)
        self.ask = nn.Linear(WIDTH, 3 * WIDTH)
        self.attended = nn.Linear(WIDTH, WIDTH)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        padded = F.pad(F.layer_norm(x, [WIDTH]) * mask, [0, 0, KERNEL // 2, KERNEL // 2])
        gate, value = torch.split(self.expand(depthwise(padded, self.taps, KERNEL)), 2 * WIDTH, dim=2)
        x = x + self.contract(F.silu(gate) * value)
        query, key, value = torch.split(self.ask(F.layer_norm(x, [WIDTH])), WIDTH, dim=2)
        result: Tensor = x + self.attended(attend(query, key, value, mask, HEADS))
        return result


class Phrasing(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embeddings = Embeddings()
        self.widen = nn.Linear(self.embeddings.symbols.embedding_dim, WIDTH)
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.output = nn.Linear(WIDTH, OUTPUT_WIDTH)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        x = self.widen(self.embeddings(ids))
        for block in self.blocks:
            x = block(x, mask)
        output: Tensor = self.output(F.layer_norm(x, [WIDTH]))
        return output


def load_phrasing(file: Path = TRAINED) -> Phrasing:
    phrasing = Phrasing()
    phrasing.load_state_dict(torch.load(file))
    return phrasing.eval().requires_grad_(False)
