"""The models that graphmem knows by name, and the meaning of any other name a user gives."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from graphmem.errors import ModelError
from graphmem.text.words import is_english

Role = Literal["generate", "embed", "entail", "rerank"]

_HUB_NAME = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?::(?P<file>[\w./-]+))?")


@dataclass(frozen=True)
class CatalogueEntry:
    name: str
    role: Role
    repo: str | None = None
    revision: str | None = None
    file: str | None = None
    path: Path | None = None
    gigabytes: float | None = None
    licence: str | None = None
    query_prefix: str = ""
    passage_prefix: str = ""
    lowest_cosine: float = 0
    related_cosine: float = -1
    english_only: bool = False
    int8: bool = False
    calibration: list[list[float]] = field(default_factory=list, hash=False)


@cache
def _catalogue() -> dict[str, Any]:
    return tomllib.loads(files("graphmem.models").joinpath("catalogue.toml").read_text("utf-8"))


@cache
def entries() -> dict[str, CatalogueEntry]:
    return {name: CatalogueEntry(name, **fields) for name, fields in _catalogue()["models"].items()}


def can_read(model: str, text: str) -> bool:
    """A model that the catalogue lacks is trusted with any language."""
    known = entries().get(model)
    return not (known and known.english_only) or is_english(text)


def defaults(role: Role, hardware_class: str) -> list[CatalogueEntry]:
    names = _catalogue()["defaults"][role]
    return [entries()[name] for name in (names[hardware_class] if role == "generate" else names)]


def find(name: str, role: Role) -> CatalogueEntry:
    """`name` is a catalogue name, a local path, or `owner/repo[:file or quantisation]`."""
    known = next((entry for entry in entries().values() if name in (entry.name, entry.repo)), None)
    if known and known.role != role:
        raise ModelError(f"{name} serves the role {known.role!r}, not {role!r}.")
    if known:
        return known
    path = Path(name).expanduser()
    if path.exists():
        return CatalogueEntry(str(path.absolute()), role, path=path.absolute())
    hub = _HUB_NAME.fullmatch(name)
    if hub and not hub["repo"].endswith(".gguf"):
        return CatalogueEntry(name, role, repo=hub["repo"], file=hub["file"])
    raise ModelError(
        f"{name!r} is not a catalogue name, an existing path or a Hugging Face name (owner/repo). "
        "See `graphmem models list`."
    )
