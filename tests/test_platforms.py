"""An install stops early, and says why, where Triton cannot run."""

import platform
import runpy
import sys
from pathlib import Path

import pytest

SCRIPT = str(Path(__file__).parents[1] / "scripts" / "platforms.py")


def test_this_machine_is_let_through():
    runpy.run_path(SCRIPT, run_name="__main__")


@pytest.mark.parametrize(
    ("module", "name", "value", "named"),
    [
        (platform, "system", lambda: "Darwin", "macOS"),
        (platform, "system", lambda: "Windows", "Windows"),
        (platform, "machine", lambda: "armv7l", "Linux on armv7l"),
        (platform, "libc_ver", lambda: ("", ""), "Linux without glibc"),
        (platform, "libc_ver", lambda: ("glibc", "2.31"), "Linux with glibc 2.31"),
        (sys, "version_info", (3, 13, 0), "Python 3"),
    ],
)
def test_another_is_told_what_it_lacks(monkeypatch, module, name, value, named):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=f"cannot run on {named}.* It needs"):
        patch.setattr(module, name, value)
        runpy.run_path(SCRIPT, run_name="__main__")
