"""Ogg/Opus (RFC 7845) as a stream: every call gives out whole pages, and none waits to be filled."""

import ctypes
import os
import struct
import weakref

from vartalaap.audio.blocks import Samples
from vartalaap.audio.pcm import SAMPLE_BYTES, pcm16
from vartalaap.errors import SetupError
from vartalaap_engine.contract import SAMPLE_RATE

# Importing PyOgg appends to PATH with Windows' separator, which spoils the last folder in it.
_path = os.environ.setdefault("PATH", os.defpath)
from pyogg import ogg, opus  # noqa: E402

os.environ["PATH"] = _path

BITRATE = 48_000
FRAME = SAMPLE_RATE // 50
FRAME_BYTES = FRAME * SAMPLE_BYTES
MAX_PACKET_BYTES = 1276
TICKS_PER_SAMPLE = 48_000 // SAMPLE_RATE  # Ogg/Opus counts time at 48 kHz, whatever the audio's rate
VENDOR = b"vartalaap"
SERIAL = 1  # fixed, so that the same samples give the same bytes


def check_codecs() -> None:
    # PyOgg declares its encoder only if it finds libopusfile too.
    if not (ogg.PYOGG_OGG_AVAIL and opus.PYOGG_OPUS_AVAIL and opus.PYOGG_OPUS_FILE_AVAIL):
        raise SetupError(
            "the Opus and Ogg libraries are missing; on Debian or Ubuntu: "
            "apt install libopus0 libogg0 libopusfile0"
        )


class OpusEncoder:
    """Call `header` first."""

    content_type = "audio/ogg"
    headroom_db = 0.6
    delay_s = 0.0

    def __init__(self) -> None:
        self._codec = _Codec()
        self._stream = _OggStream()
        self._waiting = b""
        self._encoded = 0

    def header(self, total_samples: int | None = None) -> bytes:
        pre_skip = self._codec.lookahead * TICKS_PER_SAMPLE
        self._stream.add(struct.pack("<8sBBHIhB", b"OpusHead", 1, 1, pre_skip, SAMPLE_RATE, 0, 0))
        first_page = self._stream.pages()
        self._stream.add(b"OpusTags" + struct.pack("<I", len(VENDOR)) + VENDOR + struct.pack("<I", 0))
        return first_page + self._stream.pages()

    def encode(self, samples: Samples) -> bytes:
        return self._pages(self._waiting + pcm16(samples))

    def finish(self) -> bytes:
        # Silence pushes the codec's look-ahead out, and the last page's position trims it off again.
        rest = len(self._waiting) // SAMPLE_BYTES + self._codec.lookahead
        padded = self._waiting.ljust((rest + -rest % FRAME) * SAMPLE_BYTES, b"\0")
        return self._pages(padded, end=self._encoded + rest)

    def _pages(self, pcm: bytes, end: int | None = None) -> bytes:
        whole = len(pcm) // FRAME_BYTES * FRAME_BYTES
        for start in range(0, whole, FRAME_BYTES):
            self._encoded += FRAME
            position = self._encoded if end is None else min(self._encoded, end)
            packet = self._codec.encode(pcm[start : start + FRAME_BYTES])
            self._stream.add(packet, position * TICKS_PER_SAMPLE, last=position == end)
        self._waiting = pcm[whole:]
        return self._stream.pages()


class _Codec:
    def __init__(self) -> None:
        status = ctypes.c_int()
        self._state = opus.opus_encoder_create(SAMPLE_RATE, 1, opus.OPUS_APPLICATION_AUDIO, status)
        _checked(status.value)
        weakref.finalize(self, opus.opus_encoder_destroy, self._state)
        lookahead = ctypes.c_int()
        _checked(opus.opus_encoder_ctl(self._state, opus.OPUS_SET_BITRATE_REQUEST, ctypes.c_int(BITRATE)))
        _checked(opus.opus_encoder_ctl(self._state, opus.OPUS_GET_LOOKAHEAD_REQUEST, ctypes.byref(lookahead)))
        self.lookahead = lookahead.value
        self._packet = (ctypes.c_ubyte * MAX_PACKET_BYTES)()

    def encode(self, pcm: bytes) -> bytes:
        frame = (ctypes.c_int16 * FRAME).from_buffer_copy(pcm)
        size = _checked(opus.opus_encode(self._state, frame, FRAME, self._packet, MAX_PACKET_BYTES))
        return ctypes.string_at(self._packet, size)


class _OggStream:
    def __init__(self) -> None:
        self._state = ctypes.pointer(ogg.ogg_stream_state())
        _checked(ogg.ogg_stream_init(self._state, SERIAL))
        weakref.finalize(self, ogg.ogg_stream_clear, self._state)

    def add(self, packet: bytes, position: int = 0, last: bool = False) -> None:
        data = (ctypes.c_ubyte * len(packet)).from_buffer_copy(packet)
        # libogg numbers the packets and marks the first page itself.
        _checked(
            ogg.ogg_stream_packetin(self._state, ogg.ogg_packet(data, len(packet), 0, last, position, 0))
        )

    def pages(self) -> bytes:
        page, parts = ogg.ogg_page(), []
        while ogg.ogg_stream_flush(self._state, page):
            parts += [
                ctypes.string_at(page.header, page.header_len),
                ctypes.string_at(page.body, page.body_len),
            ]
        return b"".join(parts)


def _checked(result: int) -> int:
    if result < 0:
        raise RuntimeError(f"libopus or libogg failed with code {result}")
    return result
