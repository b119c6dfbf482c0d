"""Distill-MOS: how natural a clip would sound to listeners, from 1 to 5."""

import contextlib
import sys
import types

import torch

from perf.judges.clip import Clip, for_network


class Naturalness:
    def __init__(self) -> None:
        # distillmos imports torchaudio only for its own command line, and it prints as it loads.
        sys.modules["torchaudio"] = types.ModuleType("torchaudio")
        from distillmos import ConvTransformerSQAModel

        del sys.modules["torchaudio"]
        with contextlib.redirect_stdout(None):
            self._model = ConvTransformerSQAModel().eval()

    @torch.inference_mode()
    def __call__(self, clip: Clip) -> float:
        return float(self._model(torch.from_numpy(for_network(clip))[None]))
