"""Speech-like signals, and outside judges of what we make of them."""

import re
import subprocess

import numpy as np
import pyloudnorm
from scipy import signal

from vartalaap.audio.encoders import encoder_for
from vartalaap_engine.contract import SAMPLE_RATE


def babble(seconds, seed=0, pitch=120):
    """Syllables of uneven strength: a pulse train through formants, with hisses and pauses between."""
    random = np.random.default_rng(seed)
    length, parts = round(seconds * SAMPLE_RATE), [np.zeros(360)]
    while sum(map(len, parts)) < length:
        size = random.integers(2400, 6000)
        voiced = np.zeros(size)
        voiced[:: round(SAMPLE_RATE / pitch * random.uniform(0.85, 1.15))] = 1
        voiced = signal.lfilter([1], [1, -0.9], voiced)  # a glottal pulse is not a click
        for low, high in [(300, 800), (1000, 2200)]:
            voiced = signal.lfilter(*signal.iirpeak(random.uniform(low, high), 5, fs=SAMPLE_RATE), voiced)
        parts.append(voiced / voiced.std() * signal.windows.tukey(size, 0.4) * random.uniform(0.05, 0.08))
        if random.random() < 0.3:
            parts.append(hiss(0.08, seed) * np.hanning(1920) * 0.5)
        if random.random() < 0.12:
            parts.append(np.zeros(random.integers(2400, 9600)))
    return np.concatenate(parts)[:length].astype(np.float32)


def hiss(seconds, seed=0):
    noise = np.random.default_rng(seed).normal(0, 0.1, round(seconds * SAMPLE_RATE))
    band = signal.butter(4, [5000, 8500], "bandpass", fs=SAMPLE_RATE)
    return signal.lfilter(*band, noise).astype(np.float32)


def tone(hertz, seconds, peak=0.1, phase=0.0):
    time = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    return (peak * np.sin(2 * np.pi * hertz * time + phase)).astype(np.float32)


def decibels(samples):
    return 10 * np.log10(np.mean(np.square(samples, dtype=np.float64)))


def loudness(samples):
    return pyloudnorm.Meter(SAMPLE_RATE).integrated_loudness(samples)


def ebur128(pcm16):
    """ffmpeg's integrated loudness and true peak."""
    command = f"ffmpeg -nostats -f s16le -ar {SAMPLE_RATE} -i - -af ebur128=peak=true -f null -"
    report = subprocess.run(command.split(), input=pcm16, capture_output=True, check=True).stderr.decode()
    summary = report.rpartition("Summary:")[2]
    return tuple(float(re.search(rf"{name}:\s+(\S+)", summary)[1]) for name in ("I", "Peak"))


def encoded(format, samples, cuts=(), total=None):
    encoder = encoder_for(format)
    return b"".join([encoder.header(total), *map(encoder.encode, np.split(samples, cuts)), encoder.finish()])


def rate_of(format):
    return int(format.partition("_")[2] or SAMPLE_RATE)


def heard(format, data):
    """As ffmpeg decodes it, at the format's own rate."""
    bare = {"pcm": "s16le", "ulaw": "mulaw", "alaw": "alaw"}.get(format.partition("_")[0])
    told = f"-f {bare} -ar {rate_of(format)}" if bare else ""
    command = f"ffmpeg -v error {told} -i - -f f32le -ar {rate_of(format)} -"
    done = subprocess.run(command.split(), input=data, capture_output=True, check=True)
    assert not done.stderr
    return np.frombuffer(done.stdout, "<f4")
