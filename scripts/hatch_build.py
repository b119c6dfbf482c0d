"""Has pip refuse an unsupported platform: with a message from source, and by its tag from a wheel."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PlatformHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        platforms = runpy.run_path(str(Path(self.root, "scripts", "platforms.py")), run_name="__main__")
        build_data["tag"] = platforms["WHEEL_TAG"]
