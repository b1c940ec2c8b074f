"""graphmem's entries in an assistant's config: telling them from others, and putting them in."""

import shlex
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from .configs import ShapeError, Table
from .dialects import DIALECTS, PROGRAM, SERVER_NAME, Json


def set_hooks(config: Table, wanted: dict[str, Json], is_grouped: bool) -> None:
    """Leave one handler of ours for each event in `wanted`, and none for the others.

    One that is there keeps its place, since Codex ties its trust in a hook to the position.
    """
    if not wanted and not isinstance(config.get("hooks"), dict):
        return
    events = _part(config, "hooks", dict)
    for event in dict.fromkeys([*events, *wanted]):
        if event in wanted or isinstance(events[event], list):
            entries = _part(events, event, list)
            if _set_handler(entries, wanted.get(event), is_grouped) and not entries:
                del events[event]
                if not events and not wanted and is_grouped:
                    del config["hooks"]


def set_server(config: Table, key: str, wanted: Json | None, keeps_key: bool) -> None:
    """What the user has added to our entry stays, and so does a namesake that is not ours."""
    if has_namesake(config, key):
        return
    if wanted:
        servers = _part(config, key, dict)
        if SERVER_NAME not in servers:
            is_inline = isinstance(servers, InlineTable)
            servers[SERVER_NAME] = _inline(wanted) if is_inline else dict(wanted)
        for name in ("command", "args"):
            if servers[SERVER_NAME].get(name) != wanted[name]:
                servers[SERVER_NAME][name] = wanted[name]
    elif isinstance(config.get(key), Mapping) and SERVER_NAME in config[key]:
        del config[key][SERVER_NAME]
        if not config[key] and not keeps_key:
            del config[key]


def has_namesake(config: Table, key: str) -> bool:
    servers = config.get(key)
    if not isinstance(servers, Mapping) or SERVER_NAME not in servers:
        return False
    entry = servers[SERVER_NAME]
    return not isinstance(entry, Mapping) or PurePath(str(entry.get("command"))).name != "graphmem"


def _set_handler(entries: list[Any], wanted: Json | None, is_grouped: bool) -> bool:
    """True if one of ours was there."""
    groups = [it for it in entries if isinstance(it, dict) and isinstance(it.get("hooks"), list)]
    lists = [it["hooks"] for it in groups] if is_grouped else [entries]
    ours = [(handlers, it) for handlers in lists for it in handlers if _is_ours(it)]
    if wanted and ours:
        ours[0][1]["command"] = wanted["command"]
    elif wanted:
        entries.append({"hooks": [wanted]} if is_grouped else wanted)
    for handlers, surplus in ours[1:] if wanted else ours:
        handlers[:] = [it for it in handlers if it is not surplus]
        if is_grouped and not handlers:
            emptied = next(it for it in groups if it["hooks"] is handlers)
            entries[:] = [it for it in entries if it is not emptied]
    return bool(ours)


def _is_ours(handler: object) -> bool:
    try:
        words = shlex.split(str(handler.get("command"))) if isinstance(handler, dict) else []
    except ValueError:
        return False
    return len(words) > 1 and PurePath(words[0]).name == PROGRAM and words[1] in DIALECTS


def _part(parent: Table, key: str, kind: type) -> Any:
    if parent.get(key) is None:
        parent[key] = kind()
    if not isinstance(parent[key], kind):
        raise ShapeError(f"{key!r} should be {'a list' if kind is list else 'an object or table'}")
    return parent[key]


def _inline(fields: Json) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(fields)
    return table
