"""Kokoro's own voices, from which ours are blended."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vartalaap.downloads import published_file
from vartalaap.settings import Settings
from vartalaap_engine.contract import STYLE_WIDTH

_LINES = Path(__file__).with_name("published.sha256").read_text().splitlines()
SHA256_BY_VOICE = {name.removesuffix(".bin"): sha256 for sha256, name in map(str.split, _LINES)}


def load_published(names: Iterable[str], settings: Settings) -> dict[str, NDArray[np.float32]]:
    """Each voice's table, with one style row for every length of chunk."""
    tables = {}
    for name in sorted(names):
        file = published_file(
            f"voices/{name}.bin", SHA256_BY_VOICE[name], settings, settings.voices_dir, "VARTALAAP_VOICES_DIR"
        )
        tables[name] = np.fromfile(file, np.float32).reshape(-1, STYLE_WIDTH)
    return tables
