"""Runs in the peers' environment: `speak.py PEER MODEL`. Speaks each pickled job, a sentence at a time."""

import pickle
import sys
import tempfile
import time
from collections.abc import Callable, Iterator

import numpy as np

Speak = Callable[..., Iterator[tuple[np.ndarray, int]]]


def kokoro_onnx(model: str) -> Speak:
    from kokoro_onnx import Kokoro

    with tempfile.NamedTemporaryFile(suffix=".npz") as no_voices:
        np.savez(no_voices.name)
        kokoro = Kokoro(model, no_voices.name)

    def speak(sentences: list[str], table: bytes) -> Iterator[tuple[np.ndarray, int]]:
        voice = np.frombuffer(table, np.float32).reshape(-1, 1, 256)
        return (kokoro.create(phonemes, voice, is_phonemes=True) for phonemes in sentences)

    return speak


def piper(model: str) -> Speak:
    from piper import PiperVoice

    voice = PiperVoice.load(model)
    return lambda text: ((chunk.audio_float_array, chunk.sample_rate) for chunk in voice.synthesize(text))


def main() -> None:
    speak = {"kokoro-onnx": kokoro_onnx, "Piper": piper}[sys.argv[1]](sys.argv[2])
    while sys.stdin.buffer.peek():
        job = pickle.load(sys.stdin.buffer)
        started = time.perf_counter()
        # Arrays cross as bytes, since the two sides have different versions of numpy.
        arrivals = [
            (time.perf_counter() - started, samples.astype(np.float32).tobytes(), rate)
            for samples, rate in speak(*job)
        ]
        pickle.dump(arrivals, sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
