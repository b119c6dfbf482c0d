"""espeak-ng's letter-to-sound rules, called through its C interface."""

import ctypes
import os
import re
import threading
from pathlib import Path

import espeakng_loader

from vartalaap.errors import SetupError

# From espeak-ng's speak_lib.h.
_NO_PLAYBACK = 2
_RETURN_ON_ERROR = 0x8000
_UTF8 = 1
_IPA_WITH_TIES = 0x82 | ord("^") << 8

# espeak-ng works in fixed buffers and drops what does not fit, so a long word goes in pieces.
_PIECE = re.compile(r".{1,24}[\u0900-\u0903\u093c\u093e-\u094d]{0,3}")
_LANGUAGE_MARKER = re.compile(r"\(.*?\)")
_CLOSE_ON_EXEC = 1


class Espeak:
    """One espeak-ng voice, safe to share between threads.

    The library keeps its state in globals and leaks memory at each change of voice,
    so every voice loads a private copy of it.
    """

    def __init__(self, voice: str) -> None:
        # The copy stays open: the loader would take a second file of the same name for the first.
        # Through libc, as conda's Python has no os.memfd_create.
        copy = Path(f"/proc/self/fd/{ctypes.CDLL(None).memfd_create(b'espeak-ng', _CLOSE_ON_EXEC)}")
        copy.write_bytes(Path(espeakng_loader.get_library_path()).read_bytes())
        # PyDLL holds on to the GIL: a word takes microseconds, and getting the GIL back can take 5 ms.
        library = ctypes.PyDLL(str(copy))
        data = espeakng_loader.get_data_path()
        rate = library.espeak_Initialize(_NO_PLAYBACK, 0, os.fsencode(data), _RETURN_ON_ERROR)
        if rate <= 0 or library.espeak_SetVoiceByName(voice.encode()) != 0:
            raise SetupError(
                f"espeak-ng cannot load its voice {voice} from {data}; reinstall espeakng-loader"
            )
        self._next_clause = library.espeak_TextToPhonemes
        self._next_clause.restype = ctypes.c_char_p
        self._lock = threading.Lock()

    def transcribe(self, word: str) -> str:
        """The word in IPA, with `^` between two letters that are one sound."""
        sounds = b""
        with self._lock:
            for piece in _PIECE.findall(word):
                encoded = piece.encode()
                unread = ctypes.c_char_p(encoded)
                while unread:
                    sounds += self._next_clause(ctypes.byref(unread), _UTF8, _IPA_WITH_TIES) or b""
        return _LANGUAGE_MARKER.sub("", sounds.decode(errors="ignore"))
