"""`make phrasing`: trains ALBERT's stand-in, which needs no audio."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import click
import torch
from rich.progress import track
from torch import Tensor

from vartalaap.console import console
from vartalaap.downloads import weights_file
from vartalaap.settings import Settings
from vartalaap.text.vocabulary import SYMBOLS, phoneme_ids
from vartalaap_export.distil.optimiser import Optimiser, Schedule, save_weights
from vartalaap_export.distil.syllabus import prompt_for
from vartalaap_export.kokoro.albert import Albert
from vartalaap_export.prompts import Prompt
from vartalaap_export.sensitivity import Moments, probe
from vartalaap_export.student.phrasing import TRAINED, Phrasing
from vartalaap_export.weights import Kokoro, load_kokoro

LESSON_PHONEMES, BATCH_LESSONS = 4096, 2
PEAK_RATE = 2e-3
PROBED_PROMPTS, VALIDATION_PROMPTS = 100, 300
REPORT_STEPS = 1000
# A dictionary's entry can hold any symbol, so some prompts have a few that were drawn at random.
ODD_PROMPTS, ODD_SYMBOLS = 0.15, 0.06
# On the square root of a duration. At this weight, 5% of a phoneme is as bad as 0.3 semitones all through it.
DURATION_WEIGHT = 8


class Lesson(NamedTuple):
    """Sentences of one length, so that none is padded, and what ALBERT makes of them."""

    ids: Tensor
    answers: Tensor


def harm_of_errors(model: Kokoro, prompts: Iterable[Prompt]) -> Tensor:
    """Most of ALBERT's output never reaches the durations or the sound, and need not be learnt."""
    layer, durations = model.phonemes.albert.narrow, []
    moments = Moments(layer)
    with (
        layer.register_forward_hook(moments.watch),
        model.phonemes.register_forward_hook(lambda _, inputs, outputs: durations.append(outputs[1])),
    ):
        steps = sum(probe(each.features(model), DURATION_WEIGHT * durations.pop().sqrt()) for each in prompts)
    return moments.harm(steps).float()


def batched_ids(prompts: Sequence[Prompt]) -> Iterator[Tensor]:
    for length, alike in groupby(sorted(map(_with_odd_symbols, prompts), key=len), len):
        rows = torch.tensor(list(alike))
        yield from rows.chunk(max(1, round(len(rows) * length / LESSON_PHONEMES)))


def _with_odd_symbols(prompt: Prompt) -> list[int]:
    random, symbols = Random(prompt.seed), phoneme_ids("".join(sorted(SYMBOLS)))
    share = ODD_SYMBOLS * (random.random() < ODD_PROMPTS)
    return [0, *(random.choice(symbols) if random.random() < share else each for each in prompt.ids), 0]


def lesson_from(teacher: Albert, ids: Tensor) -> Lesson:
    return Lesson(ids, teacher(ids, _no_padding(ids)).half())


def _no_padding(ids: Tensor) -> Tensor:
    return torch.ones(1, 1, 1, device=ids.device)


def untrained_student(teacher: Albert, example: Lesson) -> Phrasing:
    student = Phrasing()
    student.embeddings.load_state_dict(teacher.embeddings.state_dict())
    student.output.weight.data.zero_()
    student.output.bias.data.copy_(example.answers.float().mean((0, 1)))
    return student


def error(student: Phrasing, lesson: Lesson, harm: Tensor) -> Tensor:
    """Not squared, so that the few phonemes that only ALBERT understands do not drown the rest."""
    output = student(lesson.ids, _no_padding(lesson.ids))
    distance: Tensor = ((output - lesson.answers) @ harm).norm(dim=2).mean()
    return distance


def train(
    student: Phrasing, lessons: Sequence[Lesson], unseen: Sequence[Lesson], harm: Tensor, schedule: Schedule
) -> None:
    optimiser, random = Optimiser(student), Random(0)
    sizes = [lesson.ids.numel() for lesson in lessons]
    for step in track(range(schedule.steps), "Training", console=console):
        batch = random.choices(lessons, sizes, k=schedule.batch)
        optimiser.step([error(student, lesson, harm) for lesson in batch], schedule.rate(step))
        if (step + 1) % REPORT_STEPS == 0:
            with torch.no_grad():
                errors = [
                    fmean(error(student, lesson, harm).item() for lesson in some)
                    for some in (unseen, lessons[:: 1 + len(lessons) // len(unseen)])
                ]
            console.print("step {}, unseen {:.4f}, seen {:.4f}".format(step + 1, *errors))


@click.command(context_settings={"show_default": True})
@click.option("--sentences", default=10_000, help="For ALBERT to read.")
@click.option("--steps", default=3500)
@click.option("--output", type=Path, default=TRAINED, show_default="the served weights")
def main(sentences: int, steps: int, output: Path) -> None:
    """Train the small network that stands in for ALBERT."""
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.backends.cuda.matmul.allow_tf32 = True
    model = load_kokoro(weights_file(Settings.from_environment()))
    prompts = [prompt_for(f"phrasing {number}") for number in range(VALIDATION_PROMPTS + sentences)]
    harm = harm_of_errors(model, track(prompts[-PROBED_PROMPTS:], "Probing", console=console)).to(device)
    teacher = model.phonemes.albert.to(device)
    unseen, lessons = (
        [
            lesson_from(teacher, ids.to(device))
            for ids in track(list(batched_ids(some)), "ALBERT reads", console=console)
        ]
        for some in (prompts[:VALIDATION_PROMPTS], prompts[VALIDATION_PROMPTS:])
    )
    student = untrained_student(teacher, lessons[len(lessons) // 2]).to(device)
    train(student, lessons, unseen, harm, Schedule(steps, BATCH_LESSONS, PEAK_RATE))
    save_weights(student, output)


if __name__ == "__main__":
    main()
