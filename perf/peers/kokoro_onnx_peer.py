"""Runs in the peers' environment. Speaks each pickled job with kokoro-onnx, a sentence at a time."""

import pickle
import sys
import tempfile
import time

import numpy as np
from kokoro_onnx import Kokoro


def main() -> None:
    with tempfile.NamedTemporaryFile(suffix=".npz") as no_voices:
        np.savez(no_voices.name)
        kokoro = Kokoro(sys.argv[1], no_voices.name)
    while sys.stdin.buffer.peek():
        sentences, table = pickle.load(sys.stdin.buffer)
        # Arrays cross as bytes, since the two sides have different versions of numpy.
        voice = np.frombuffer(table, np.float32).reshape(-1, 1, 256)
        arrivals = []
        started = time.perf_counter()
        for phonemes in sentences:
            samples, _ = kokoro.create(phonemes, voice, is_phonemes=True)
            arrivals.append((time.perf_counter() - started, samples.astype(np.float32).tobytes()))
        pickle.dump(arrivals, sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
