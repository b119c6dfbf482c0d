"""Plain 16-bit audio, bare or behind a WAV header."""

import struct

import numpy as np

from vartalaap.audio.blocks import Samples
from vartalaap_engine.contract import SAMPLE_RATE

SAMPLE_BYTES = 2
UNKNOWN_LENGTH = 0xFFFF_FFFF  # what ffmpeg itself writes to a pipe


def pcm16(samples: Samples) -> bytes:
    rounded: Samples = np.rint(samples * 32768)
    return rounded.clip(-32768, 32767).astype("<i2").tobytes()


class PcmEncoder:
    content_type = "audio/pcm"
    headroom_db = 0.0
    delay_s = 0.0

    def header(self, total_samples: int | None = None) -> bytes:
        return b""

    def encode(self, samples: Samples) -> bytes:
        return pcm16(samples)

    def finish(self) -> bytes:
        return b""


class WavEncoder(PcmEncoder):
    content_type = "audio/wav"

    def header(self, total_samples: int | None = None) -> bytes:
        layout = struct.pack("<HHIIHH", 1, 1, SAMPLE_RATE, SAMPLE_RATE * SAMPLE_BYTES, SAMPLE_BYTES, 16)
        inner = struct.pack("<4s4sI", b"WAVE", b"fmt ", len(layout)) + layout + b"data"
        data_size = file_size = UNKNOWN_LENGTH
        if total_samples is not None:
            data_size = total_samples * SAMPLE_BYTES
            file_size = len(inner) + 4 + data_size
        return struct.pack("<4sI", b"RIFF", file_size) + inner + struct.pack("<I", data_size)
