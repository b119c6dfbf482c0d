"""Where Triton is, and the environment in which its Python backend uses this interpreter."""

import ctypes
import importlib.util
import os
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from vartalaap.errors import SetupError
from vartalaap.settings import Settings

PYTHON = sysconfig.get_python_version()
TUNING = {
    # numpy's own threads would only take cores from the networks.
    "OPENBLAS_NUM_THREADS": "1",
    # Left alone, glibc hands each freed tensor back to the kernel: 500 page faults for every sentence.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}


@dataclass(frozen=True)
class Installation:
    root: Path
    libraries: tuple[Path, ...] = ()

    @property
    def program(self) -> Path:
        return self.root / "bin" / "tritonserver"

    def environment(self) -> dict[str, str]:
        search = {"PATH": [Path(sys.executable).parent], "LD_LIBRARY_PATH": list(self.libraries)}
        paths = {
            name: os.pathsep.join(filter(None, [*map(str, first), os.getenv(name)]))
            for name, first in search.items()
        }
        return {**os.environ, **paths, **TUNING}

    def backends(self, scratch: Path) -> Path:
        """pip's package has a stub for each Python, and leaves it to us to put the right one in place."""
        if not (stubs := self.root / "python_backend_stubs").exists():
            return self.root / "backends"
        folder, stub = scratch / "backends" / "python", "triton_python_backend_stub"
        shutil.copytree(self.root / "backends" / "python", folder, copy_function=os.symlink)
        (folder / stub).unlink(missing_ok=True)
        shutil.copy(stubs / PYTHON / stub, folder)
        return folder.parent


def find_triton(settings: Settings) -> Installation:
    if settings.triton_dir is None:
        return _installed_by_pip()
    if not (installation := Installation(settings.triton_dir)).program.exists():
        raise SetupError(f"There is no {installation.program}. Check VARTALAAP_TRITON_DIR.")
    return installation


def _installed_by_pip() -> Installation:
    package = importlib.util.find_spec("pytriton")
    if package is None or package.origin is None:
        raise SetupError(
            "Triton is not installed. It needs Linux on x86-64 or aarch64, with glibc 2.35 or later. "
            "To use an engine that runs elsewhere, set VARTALAAP_ENGINE_URL."
        )
    library = f"libpython{PYTHON}.so.1.0"
    folders = [Path(sysconfig.get_config_var("LIBDIR")), Path(sys.base_prefix, "lib")]
    try:
        ctypes.CDLL(
            next((str(folder / library) for folder in folders if (folder / library).exists()), library)
        )
    except OSError:
        raise SetupError(
            f"Triton needs {library}. Install it (Debian and Ubuntu: apt install libpython{PYTHON}), "
            "or use a Python built with --enable-shared."
        ) from None
    root = Path(package.origin).parent
    return Installation(root / "tritonserver", (root.parent / "nvidia_pytriton.libs", *folders))
