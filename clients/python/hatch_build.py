"""Builds graphmem-client from the repository's own source, so that there is one copy of it."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_HERE = Path(__file__).parent
# A source distribution carries the shared files with it.
_SOURCE = _HERE / "source" if (_HERE / "PKG-INFO").exists() else _HERE.parents[1]


def version() -> str:
    return str(run_path(str(_SOURCE / "graphmem/__init__.py"))["__version__"])


class SharedSource(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for path in [*self.config["shared"], "LICENSE"]:
            place = f"graphmem/{path.removeprefix('graphmem/')}"
            target = f"source/{path}" if self.target_name == "sdist" else place
            build_data["force_include"][str(_SOURCE / path)] = target
