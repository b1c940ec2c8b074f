"""A hook's settings. `graphmem.settings` and argparse take too long to load for every event."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from graphmem.identity import as_id, login_peer

from . import log
from .dialects import DIALECTS, PROGRAM

START_TOKENS, PROMPT_TOKENS = 600, 250
LONGEST_QUERY = 4_000
START_SECONDS, PROMPT_SECONDS = 5.0, 1.5
USAGE = (
    f"Usage: {PROGRAM} {'|'.join(DIALECTS)} [--workspace ID] [--peer ID] [--home DIR] [--url URL]"
    " [--project DIR] [--start-tokens N] [--prompt-tokens N] [--wait SECONDS] < payload.json"
)

_FLAGS = ("workspace", "peer", "home", "url", "project", "start_tokens", "prompt_tokens", "wait")
_SETTINGS = ("workspace", "peer", "url", "api_key", "host", "port")


class HookOptions(NamedTuple):
    assistant: str
    home: Path
    workspace: str
    peer: str
    project: Path | None
    url: str | None
    api_key: str | None
    host: str
    port: int
    start_tokens: int
    prompt_tokens: int
    wait: float | None
    is_guessed: bool = False


def read_options(arguments: list[str]) -> HookOptions:
    """A flag beats a variable, which beats `graphmem.toml`, but GRAPHMEM_URL beats them all."""
    flags, home = _flags(arguments), home_in(arguments)
    variables = {it: value for it in _SETTINGS if (value := os.getenv(f"GRAPHMEM_{it.upper()}"))}
    in_file = _settings_file(home)
    given = (in_file or {}) | variables | flags
    return HookOptions(
        assistant=arguments[0],
        home=home,
        workspace=_id(home, given.get("workspace") or "default"),
        peer=_id(home, given.get("peer") or login_peer()),
        project=Path(os.path.realpath(given["project"])) if "project" in given else None,
        url=(variables.get("url") or given.get("url", "")).strip().rstrip("/") or None,
        api_key=given.get("api_key", "").strip() or None,
        host=given.get("host", "127.0.0.1"),
        port=int(given.get("port", 8000)),
        start_tokens=int(given.get("start_tokens", START_TOKENS)),
        prompt_tokens=int(given.get("prompt_tokens", PROMPT_TOKENS)),
        wait=float(given["wait"]) if "wait" in given else None,
        is_guessed=in_file is None,
    )


def home_in(arguments: list[str]) -> Path:
    """Found even among bad arguments, since they are logged there."""
    flag = dict(_pairs(arguments)).get("--home")
    return Path(flag or os.getenv("GRAPHMEM_HOME") or _usual_home()).expanduser().absolute()


def _id(home: Path, name: str) -> str:
    """Other commands refuse a bad id. A hook that did would lose the event."""
    if (usable := as_id(name)) != name:
        log.note(home, f"Used {usable} for {name}. An id has only ASCII letters, digits, _ and -.")
    return usable


def _usual_home() -> str:
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    return f"{os.getenv('XDG_DATA_HOME', '').strip() or usual}/graphmem"


def _flags(arguments: list[str]) -> dict[str, str]:
    flags = {name[2:].replace("-", "_"): value for name, value in _pairs(arguments)}
    is_known = arguments and arguments[0] in DIALECTS and set(flags) <= set(_FLAGS)
    if not is_known or not all(flags.values()):
        raise ValueError(USAGE)
    return flags


def _pairs(arguments: list[str]) -> list[tuple[str, str]]:
    rest = iter(arguments[1:])
    split = (word.partition("=") for word in rest)
    return [(name, value if sign else next(rest, "")) for name, sign, value in split]


def _settings_file(home: Path) -> dict[str, str] | None:
    """None if it is broken."""
    path = home / "graphmem.toml"
    try:
        raw = path.read_bytes()
        import tomllib

        encoding = "utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        found = tomllib.loads(raw.decode(encoding))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        log.note(home, f"Events wait until {path} is mended: {error}")
        return None
    return {name: str(found[name]) for name in _SETTINGS if name in found}
