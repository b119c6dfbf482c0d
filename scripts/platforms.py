"""Stops an install where Triton cannot run, before gigabytes are downloaded."""

import platform
import sys

GLIBC = (2, 35)
MACHINES = ("x86_64", "aarch64")
PYTHONS = ((3, 11), (3, 12))
WHEEL_TAG = "py3-none-" + ".".join(f"manylinux_{GLIBC[0]}_{GLIBC[1]}_{machine}" for machine in MACHINES)


def what_is_unsupported() -> str:
    if (system := platform.system()) != "Linux":
        return "macOS" if system == "Darwin" else system
    if platform.machine() not in MACHINES:
        return f"Linux on {platform.machine()}"
    library, version = platform.libc_ver()
    if library != "glibc":
        return "Linux without glibc, such as Alpine"
    if tuple(map(int, version.split(".")[:2])) < GLIBC:
        return f"Linux with glibc {version}"
    return "" if sys.version_info[:2] in PYTHONS else f"Python {platform.python_version()}"


if __name__ == "__main__" and (found := what_is_unsupported()):
    sys.exit(
        f"Vartalaap cannot run on {found}. It needs Python 3.11 or 3.12 on Linux, x86-64 or aarch64, "
        "with glibc 2.35 or later (Debian 12, Ubuntu 22.04). Docker or WSL 2 can give you that. "
        "The Python client, in clients/, runs anywhere."
    )
