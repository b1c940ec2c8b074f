"""Which repo a folder belongs to. Hooks ask on every event, so git's files are read directly."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from graphmem.identity import short_hash

_SECTION = re.compile(r'\s*\[\s*([\w.-]+)(?:\s+"((?:[^"\\]|\\.)*)")?\s*\]')
_SETTING = re.compile(r'\s*([A-Za-z][\w-]*)\s*=((?:"(?:[^"\\]|\\.)*"|\\.|[^"\\#;])*)')
_URL = re.compile(r"[A-Za-z][\w+.-]*://(?:.*@)?(\[[^\]]+\]|[^/:]+)(?::\d*)?/+([^?#]+)")
# One letter before the colon is a Windows drive.
_SCP = re.compile(r"(?:[^/]*@)?(\[[^\]]+\]|[^/:@]{2,}):(?!//)/?([^?#@]+)$")
_SSH_ALIASES = {"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}


class Repo(NamedTuple):
    name: str
    root: Path


def repo_of(path: Path) -> Repo:
    """Clones and worktrees of one project share a name. A folder outside git is its own repo."""
    path = Path(os.path.realpath(path))
    folder = path.parent if os.path.isfile(path) else path  # noqa: PTH113  (never raises)
    for root in [folder, *folder.parents]:
        if own := _git_folder(root):
            return Repo(_name(root, own), root)
    return Repo(_local_name(folder), folder)


def _git_folder(root: Path) -> Path | None:
    """A worktree or a submodule has a `.git` file, which says where its git folder is."""
    pointer = _text(root / ".git").strip()
    found = root / pointer.removeprefix("gitdir:").strip() if pointer else root / ".git"
    return found if _text(found / "HEAD") else None


def _name(root: Path, own: Path) -> str:
    shared = _text(own / "commondir").strip()
    common = Path(os.path.realpath(own / shared))
    config = _config(_text(common / "config"))
    if shared:
        beside = common.parent if common.name == ".git" else common
        root = common / config["core.worktree"] if "core.worktree" in config else beside
    return config.get("graphmem.repo") or _remote_name(config) or _local_name(root)


def _remote_name(config: dict[str, str]) -> str | None:
    urls = [url for key, url in config.items() if re.fullmatch(r"remote\..+\.url", key)]
    url = config.get("remote.origin.url") or next(iter(urls), "")
    found = _URL.match(url) or _SCP.match(url)
    if not found:
        return None
    host = found[1].lower()
    return f"{_SSH_ALIASES.get(host, host)}/{found[2].rstrip('/').removesuffix('.git')}"


def _local_name(root: Path) -> str:
    root = Path(os.path.realpath(root))
    printable = root.name.encode(errors="replace").decode()
    return f"{printable or 'root'}-{short_hash(str(root))}"


def _config(text: str) -> dict[str, str]:
    """As in git, a key's last value wins, but a remote is fetched from its first URL."""
    found: dict[str, str] = {}
    section = ""
    for line in re.sub(r"\\\r?\n", "", text).splitlines():
        if header := _SECTION.match(line):
            section = header[1].lower() + (f".{header[2]}" if header[2] else "")
            line = line[header.end() :]
        if setting := _SETTING.match(line):
            key = f"{section}.{setting[1].lower()}"
            if not (key.endswith(".url") and key in found):
                found[key] = re.sub(r'\\(.)|"', r"\1", setting[2].strip())
    return found


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError):
        return ""
