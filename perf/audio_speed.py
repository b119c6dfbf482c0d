"""CPU time per second of audio for the output chain and the encoders, fed in pieces as the engine gives them.

    python perf/audio_speed.py speech.wav [more.wav ...]

Each file is one utterance from the server, asked for with `"postfx": false`.
"""

import statistics
import time
import wave
from collections.abc import Callable
from functools import partial
from typing import get_args

import click
import numpy as np

from vartalaap.audio.blocks import Samples
from vartalaap.audio.encoders import Encoding, encoder_for
from vartalaap.audio.framing import FRAME_SAMPLES
from vartalaap.audio.postfx import OutputChain, Profile, source_loudness
from vartalaap_engine.contract import SAMPLE_RATE

FIRST_PIECE = SAMPLE_RATE * 100 // 1000
PIECE = SAMPLE_RATE * 325 // 1000
ROUNDS = 5
FORMATS: list[Encoding] = ["pcm16", "ulaw_8000", "pcm_16000", "pcm_44100", "flac", "mp3", "aac", "opus"]


def read(path: str) -> Samples:
    with wave.open(path) as file:
        if file.getparams()[:3] != (1, 2, SAMPLE_RATE):
            raise click.ClickException(f"{path} is not 16-bit mono at {SAMPLE_RATE} Hz")
        return np.frombuffer(file.readframes(file.getnframes()), "<i2").astype(np.float32) / 32768


def deliver(samples: Samples, profile: Profile, source_lufs: float, format: Encoding) -> None:
    chain, encoder = OutputChain(profile, source_lufs), encoder_for(format)
    encoder.header()
    for piece in np.split(samples, range(FIRST_PIECE, len(samples), PIECE)):
        encoder.encode(chain.process(piece))
    encoder.encode(chain.flush())
    encoder.finish()


def begin(samples: Samples, format: Encoding) -> None:
    encoder = encoder_for(format)
    encoder.header()
    encoder.encode(samples[:FRAME_SAMPLES])


def cpu_ms(jobs: list[Callable[[], None]]) -> float:
    start = time.process_time()
    for job in jobs:
        job()
    return (time.process_time() - start) * 1000


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False))
def main(files: tuple[str, ...]) -> None:
    utterances = [read(path) for path in files]
    seconds = sum(map(len, utterances)) / SAMPLE_RATE
    click.echo(f"{len(utterances)} utterances, {seconds:.0f} s; the median of {ROUNDS} rounds")
    for format in FORMATS:
        for profile in get_args(Profile):
            jobs: list[Callable[[], None]] = [
                partial(deliver, samples, profile, source_loudness(samples, profile), format)
                for samples in utterances
            ]
            cost = statistics.median(cpu_ms(jobs) for _ in range(ROUNDS)) / seconds
            click.echo(f"{profile} + {format}: {cost:.2f} ms of CPU per audio second")
        cost = statistics.median(cpu_ms([partial(begin, samples, format)]) for samples in utterances)
        click.echo(f"{format}: {cost:.2f} ms to make the encoder and encode the first frame")


if __name__ == "__main__":
    main()
