"""Fits the predictor of the generator's statistics, in closed form."""

from collections.abc import Sequence

import torch
from torch import Tensor

from vartalaap_engine.contract import SUMMARY_WIDTH
from vartalaap_export.fit.examples import Example
from vartalaap_export.foresight import CLUE_WIDTHS, LANDMARKS, StatisticsPredictor, find_clues
from vartalaap_export.kokoro.generator import Generator

# How much each group of clues counts, and the penalty, as chosen by leave-one-out error.
CLUE_WEIGHTS = (0.05, 0.3, 0.04, 0.02, 0.6)
RIDGE = 0.004
# An error in the source's norms moves the sound about a quarter as far as one elsewhere.
SOURCE_WEIGHT = 0.25


@torch.no_grad()
def fit_statistics(
    predictor: StatisticsPredictor, generator: Generator, examples: Sequence[Example]
) -> float:
    """Returns the mean error on each sentence when it is left out, in deviations."""
    clues = torch.cat([_clues(generator, example) for example in examples])
    widths = torch.tensor(CLUE_WIDTHS)
    weights = (torch.tensor(CLUE_WEIGHTS) / widths).sqrt().repeat_interleave(widths)
    predictor.clue_mean.copy_(clues.mean(0))
    predictor.clue_scale.copy_(weights / (clues.std(0) + 1e-4))
    landmarks = clues[torch.linspace(0, len(clues) - 1, LANDMARKS).long()]
    predictor.landmarks.copy_(((landmarks - predictor.clue_mean) * predictor.clue_scale).half())
    regressors = predictor.regressors(clues).double()

    statistics = torch.stack([example.statistics for example in examples])
    deviations = statistics[:, 1].mean(0).exp()
    units = torch.cat([deviations, torch.ones_like(deviations)]) / _importance(generator).repeat(2)
    average = statistics.flatten(1).mean(0)
    targets = (statistics.flatten(1) - average) / units

    centred = regressors - regressors.mean(0)
    solver = torch.linalg.solve(centred.T @ centred + RIDGE * torch.eye(centred.shape[1]), centred.T)
    # Only the directions that can be predicted are worth storing.
    fitted = (centred @ solver).float() @ targets
    basis = torch.svd_lowrank(fitted, SUMMARY_WIDTH + 64, niter=4)[2][:, :SUMMARY_WIDTH]
    coefficients = solver @ (targets @ basis).double()
    predictor.regression.weight.copy_(coefficients.T)
    predictor.regression.bias.copy_(-regressors.mean(0) @ coefficients)
    predictor.basis.weight.copy_(basis * units[:, None])
    predictor.basis.bias.copy_(average)
    leverage = (centred * solver.T).sum(1, keepdim=True) + 1 / len(examples)
    return float(((targets - fitted) / (1 - leverage)).abs().mean())


def _clues(generator: Generator, example: Example) -> Tensor:
    features = example.features.float()[None]
    return find_clues(generator, features, example.timbre[None], torch.ones_like(features[:, :, :1]))


def _importance(generator: Generator) -> Tensor:
    in_source = {module for name, module in generator.named_modules() if "source_block" in name}
    return torch.cat(
        [
            torch.full([affine.channels], SOURCE_WEIGHT if affine in in_source else 1.0)
            for affine in generator.affines()
        ]
    )
