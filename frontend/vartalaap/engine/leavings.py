"""Triton's files, and clearing up after servers that were killed. A lock on a file says that it is in use."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FOLDER_PREFIX = "vartalaap-triton-"
OLD_LOGS_KEPT = 5
MOST_LOG_BYTES = 10 << 20
TAIL_BYTES = 1 << 16


@contextmanager
def private_folder() -> Iterator[Path]:
    """The lock also keeps systemd's cleaner of /tmp away, however long we run."""
    # A folder is locked before anything is put in it.
    for models in Path(tempfile.gettempdir()).glob(f"{FOLDER_PREFIX}*/models"):
        if _is_abandoned(models.parent):
            free_shared_memory(models.parent)
            shutil.rmtree(models.parent, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=FOLDER_PREFIX) as name, _locked(Path(name), fcntl.LOCK_SH):
        yield Path(name)


def shared_memory_prefix(folder: Path) -> str:
    return f"{folder.name}_"


def free_shared_memory(folder: Path) -> None:
    """A model's process that is killed leaves it behind."""
    for region in Path("/dev/shm").glob(f"{shared_memory_prefix(folder)}*"):
        region.unlink(missing_ok=True)


class Log:
    """One for each port. Of those that are not in use, only the latest are kept."""

    def __init__(self, cache: Path, port: int) -> None:
        cache.mkdir(parents=True, exist_ok=True)
        self.path = cache / f"triton-{port}.log"
        # Appending, so that Triton follows when it is cut short.
        self.file = self.path.open("a+b", buffering=0)
        fcntl.flock(self.file, fcntl.LOCK_SH)
        self.file.truncate(0)
        # Another server may be clearing up too.
        with suppress(FileNotFoundError):
            unused = sorted(filter(_is_abandoned, cache.glob("triton-*.log")), key=os.path.getmtime)
            for old in unused[:-OLD_LOGS_KEPT]:
                old.unlink()

    def tail(self) -> str:
        return os.pread(self.file.fileno(), TAIL_BYTES, max(self._size() - TAIL_BYTES, 0)).decode(
            errors="replace"
        )

    def trim(self) -> None:
        if self._size() > MOST_LOG_BYTES:
            tail = self.tail()
            with suppress(OSError):
                self.file.truncate(0)
                self.file.write(tail.encode())

    def close(self) -> None:
        self.file.close()

    def _size(self) -> int:
        return os.fstat(self.file.fileno()).st_size


def _is_abandoned(path: Path) -> bool:
    with suppress(OSError):
        if path.lstat().st_uid == os.geteuid():
            with _locked(path, fcntl.LOCK_EX | fcntl.LOCK_NB):
                return True
    return False


@contextmanager
def _locked(path: Path, how: int) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)
