"""Small networks that learn to tell the student's spectrograms from the teacher's."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vartalaap_engine.contract import SAMPLE_RATE
from vartalaap_export.distil.losses import compressed, power, short_time_spectra

WINDOWS = (1024, 384, 128)
HIGHEST_HZ = 8000
CHANNELS = 32


class Critic(nn.Module):
    def __init__(self, window: int) -> None:
        super().__init__()
        self.window = window
        self.layers = nn.ModuleList(
            [
                nn.Conv2d(3, CHANNELS, (3, 8), stride=(1, 4), padding=(1, 2)),
                nn.Conv2d(CHANNELS, CHANNELS, 3, stride=(1, 2), padding=1),
                nn.Conv2d(CHANNELS, CHANNELS, 3, stride=(2, 1), padding=1),
                nn.Conv2d(CHANNELS, CHANNELS, 3, stride=(1, 2), padding=1),
            ]
        )
        self.verdict = nn.Conv2d(CHANNELS, 1, 3, padding=1)

    def forward(self, audio: Tensor) -> list[Tensor]:
        """Each layer's activations, and last the verdict: 1 for the teacher and 0 for the student."""
        parts = short_time_spectra(audio, self.window)[:, :, : self.window * HIGHEST_HZ // SAMPLE_RATE]
        level = power(parts).log()[..., None] / 6 + 2
        x = torch.cat([4 * compressed(parts), level], dim=3).permute(0, 3, 1, 2)
        activations = []
        for layer in self.layers:
            activations.append(x := F.leaky_relu(layer(x), 0.1))
        return [*activations, self.verdict(x)]


class Critics(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.critics = nn.ModuleList(map(Critic, WINDOWS))

    def forward(self, audio: Tensor, target: Tensor) -> dict[str, Tensor]:
        """The critics' own loss, and the two that they give the student."""
        own = fooling = matching = audio.new_zeros(())
        for critic in self.critics:
            (*ours, our_verdict), (*theirs, their_verdict) = critic(audio), critic(target)
            own = own + our_verdict.float().square().mean() + (1 - their_verdict.float()).square().mean()
            fooling = fooling + (1 - our_verdict.float()).square().mean()
            for our, their in zip(ours, theirs, strict=True):
                matching = matching + (our - their.detach()).float().abs().mean() / len(ours)
        return {"critics": own, "fooling": fooling, "matching": matching}
