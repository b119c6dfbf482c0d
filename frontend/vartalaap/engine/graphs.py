"""The ONNX graphs in the cache, built on the first start and again whenever their sources change."""

import hashlib
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from vartalaap.downloads import weights_file
from vartalaap.errors import SetupError
from vartalaap.settings import Settings
from vartalaap_engine import contract, limits


def built_graphs(settings: Settings) -> Path:
    folder = settings.cache / "graphs" / sources_digest()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "lock"):
        if not _is_whole(folder):
            for stale in folder.parent.glob("*/"):
                shutil.rmtree(stale)
            # In a process of its own, so that the frontend never holds torch.
            command = [
                sys.executable,
                "-m",
                "vartalaap_export.graphs",
                str(weights_file(settings)),
                str(folder),
            ]
            if subprocess.run(command, check=False).returncode:
                raise SetupError(f"The models could not be built in {folder}; the error is above.")
            (folder / "sizes").write_text(_sizes(folder))
    return folder


def _is_whole(folder: Path) -> bool:
    return (folder / "sizes").exists() and (folder / "sizes").read_text() == _sizes(folder)


def _sizes(folder: Path) -> str:
    return "".join(f"{graph.name} {graph.stat().st_size}\n" for graph in sorted(folder.glob("*.onnx")))


def sources_digest(more: bytes = b"") -> str:
    """Of the networks' definition and our own weights, and `more`."""
    export = Path(str(files("vartalaap_export")))
    sources = [
        *export.glob("*.p[yt]"),
        *export.glob("kokoro/*.py"),
        *export.glob("student/*.p[yt]"),
    ]
    # In an order that is the same in a checkout and in a wheel, so that one's cache serves the other.
    ordered = [*sorted(sources), Path(contract.__file__), Path(limits.__file__)]
    return hashlib.sha256(b"".join(map(Path.read_bytes, ordered)) + more).hexdigest()[:16]
