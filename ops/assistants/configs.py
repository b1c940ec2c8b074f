"""Changing config files that belong to the user and to another program."""

import contextlib
import copy
import difflib
import json
import os
import stat
import tomllib
from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from graphmem.errors import SetupError

from ..system.files import drafting
from .json_edits import respelled

Table = MutableMapping[str, Any]

_BOM = "\ufeff"
_UNTOUCHED = "No file was changed."


class ShapeError(Exception):
    """A file parses, but a part of it is not what its assistant expects."""


@dataclass(frozen=True)
class ConfigChange:
    path: Path
    before: str
    after: str

    def diff(self) -> str:
        old, new = (it.removeprefix(_BOM).splitlines() for it in (self.before, self.after))
        source = str(self.path) if self.path.exists() else os.devnull
        return "\n".join(difflib.unified_diff(old, new, source, str(self.path), lineterm=""))


def planned(path: Path, edit: Callable[[Table], None]) -> ConfigChange:
    """What `edit` makes of a JSON or TOML file. Nothing is written."""
    before = _text(path)
    text = before.removeprefix(_BOM)
    try:
        after = _edited_toml(text, edit) if path.suffix == ".toml" else _edited_json(text, edit)
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        raise SetupError(f"{path} {cause}. {_UNTOUCHED}") from error
    except (tomllib.TOMLDecodeError, TOMLKitError) as error:
        raise SetupError(f"{path} is not valid TOML: {error}. {_UNTOUCHED}") from error
    except (ShapeError, RecursionError) as error:
        raise SetupError(f"Cannot edit {path}: {error}. {_UNTOUCHED}") from error
    return ConfigChange(path, before, (_BOM if before.startswith(_BOM) else "") + after)


def apply(changes: list[ConfigChange]) -> None:
    """Every file is drafted before any is replaced, so that a failure leaves them all alone."""
    with contextlib.ExitStack() as stack:
        for change in changes:
            stack.enter_context(_drafted(change))
        for change in changes:
            if _text(change.path) != change.before:
                raise SetupError(f"{change.path} changed meanwhile. {_UNTOUCHED} Try again.")


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SetupError(
            f"{path} is not UTF-8 text at line {line}. Save it as UTF-8. {_UNTOUCHED}"
        ) from error
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. {_UNTOUCHED}") from error


def _edited_json(text: str, edit: Callable[[Table], None]) -> str:
    old = json.loads(text) if text.strip() else {}
    if not isinstance(old, dict):
        raise ShapeError("it does not hold an object")
    new = copy.deepcopy(old)
    edit(new)
    return text if new == old else respelled(text, new)


def _edited_toml(text: str, edit: Callable[[Table], None]) -> str:
    """The edit is made to plain data too, as a check on how tomlkit has laid it out."""
    wanted = tomllib.loads(text)
    edit(wanted)
    if wanted == tomllib.loads(text):
        return text
    is_crlf = text.count("\n") == text.count("\r\n") > 0
    plain = text.replace("\r\n", "\n") if is_crlf else text
    document = tomlkit.parse(plain)
    edit(document)
    after = document.as_string()
    if len(after) < len(plain) and after.endswith("\n\n") and not plain.endswith("\n\n"):
        after = after[:-1]  # The blank line that stood above a removed table.
    with contextlib.suppress(tomllib.TOMLDecodeError):
        if _filled(tomllib.loads(after)) == _filled(wanted):
            return after.replace("\n", "\r\n") if is_crlf else after
    raise ShapeError("its layout cannot be kept. Give each MCP server a [mcp_servers.NAME] table")


def _filled(table: dict[str, Any]) -> str:
    """As text, in which a NaN equals itself."""
    return json.dumps({k: v for k, v in table.items() if v != {}}, sort_keys=True, default=str)


@contextlib.contextmanager
def _drafted(change: ConfigChange) -> Iterator[None]:
    """The draft is synced before the block. It then replaces a link's target, not the link."""
    target = Path(os.path.realpath(change.path))
    old = target.stat() if target.exists() else None
    if old and not (old.st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
        raise SetupError(f"{target} is read-only. {_UNTOUCHED} --dry-run shows what it needs.")
    with drafting(target) as file:
        file.write(change.after.encode())
        file.flush()
        os.fsync(file.fileno())
        if old:
            with contextlib.suppress(PermissionError):
                os.fchown(file.fileno(), old.st_uid, old.st_gid)
            os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
        yield
