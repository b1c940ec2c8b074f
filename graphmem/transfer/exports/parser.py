"""Reading one line of an export. It is a user's input, so nothing in it is taken on trust."""

import asyncio
import json
import math
import re
import reprlib
from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import Any

from graphmem.domain import graph_schema
from graphmem.domain.export_lines import (
    DAY,
    TIME,
    End,
    ExportBatch,
    ExportEdge,
    ExportNode,
    Header,
    Line,
    NodeKey,
)
from graphmem.domain.graph_schema import FORMAT, VERSION, Fields
from graphmem.domain.times import in_utc
from graphmem.domain.types import Json
from graphmem.errors import InvalidInputError

_DEEPEST = 64
_NAME = re.compile(r"[a-zA-Z0-9_-]{1,512}")
_PROPERTY = re.compile(r"[a-z][a-z0-9_]{0,63}")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_TYPES = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
    datetime: f'a time such as {{"{TIME}": "2025-03-01T12:00:00+00:00"}}',
}


def parsed(text: str) -> Line:
    given = _object(text)
    if "format" in given:
        return _header(given)
    _check_values(given)
    if "node" in given:
        return _node(given)
    if "edge" in given:
        return _edge(given)
    if "end" in given:
        counts = _having(given, {"end": dict})["end"]
        return End(**_having(counts, {"nodes": int, "edges": int}))
    raise InvalidInputError('It has none of "format", "node", "edge" and "end".')


def _object(text: str) -> Json:
    try:
        given = json.loads(text)
    except json.JSONDecodeError as error:
        raise InvalidInputError(
            f"It is not JSON ({error.msg.removesuffix(' at')} at column {error.colno}). "
            "The file may be cut off, or no longer have one object on each line."
        ) from None
    except (ValueError, RecursionError):
        raise InvalidInputError("It has too long a number, or is nested too deep.") from None
    if not isinstance(given, dict):
        raise InvalidInputError("It is not a JSON object. An export has one on each line.")
    return given


def _header(given: Json) -> Header:
    version = given.get("version")
    if given["format"] != FORMAT or type(version) is not int or version < 1:
        raise InvalidInputError(
            f'An export has "format": "{FORMAT}" and a "version" such as 1, written so.'
        )
    if version > VERSION:
        raise InvalidInputError(
            f"This export was written by a newer graphmem (format {version}; this one reads up to "
            f"{VERSION}). Upgrade graphmem to import it."
        )
    _check_values(given)
    _having(given, {"workspace": str}, "format", "version", "peer", "properties")
    peer = None if given.get("peer") is None else _name(given["peer"])
    properties = _having(_properties(given, graph_schema.WORKSPACE), graph_schema.WORKSPACE)
    return Header(_name(given["workspace"]), peer, properties)


def _node(given: Json) -> ExportNode:
    _having(given, {"node": str, "id": str}, "properties")
    key = _key([given["node"], given["id"]])
    found = _properties(given, graph_schema.NODES[key.label])
    if key.label == "Observation" and found["level"] not in graph_schema.LEVELS:
        raise InvalidInputError(f"{reprlib.repr(found['level'])} is not a level.")
    if local := [name for name in found if not graph_schema.is_carried(key.label, name)]:
        raise InvalidInputError(f"The property {local[0]!r} is not a file's to set. Remove it.")
    return ExportNode(key, found)


def _edge(given: Json) -> ExportEdge:
    _having(given, {"edge": str, "from": list, "to": list}, "properties")
    source, kind, target = _key(given["from"]), given["edge"], _key(given["to"])
    if (needed := graph_schema.EDGES.get((source.label, kind, target.label))) is None:
        raise InvalidInputError(
            f"No edge {reprlib.repr(kind)} leads from {source.label} to {target.label}."
        )
    return ExportEdge(source, kind, target, _properties(given, needed))


def _key(pair: list[Any]) -> NodeKey:
    if [*map(type, pair)] != [str, str] or not pair[1]:
        raise InvalidInputError(f"{reprlib.repr(pair)} is not a label and an id.")
    if pair[0] not in graph_schema.NODES:
        raise InvalidInputError(f"{reprlib.repr(pair[0])} is not a label that an export holds.")
    return NodeKey(pair[0], _name(pair[1]) if pair[0] in graph_schema.IN_PATHS else pair[1])


def _name(given: Any) -> str:
    if not (isinstance(given, str) and _NAME.fullmatch(given)):
        raise InvalidInputError(
            f"{reprlib.repr(given)} is not an id: 1 to 512 letters, digits, hyphens or underscores."
        )
    return given


def _having(given: Json, needed: Fields, *optional: str) -> Json:
    _check_types(given, needed)
    if unknown := given.keys() - {*needed, *optional}:
        raise InvalidInputError(f"The format has no field {reprlib.repr(min(unknown))} here.")
    return given


def _check_types(given: Json, needed: Fields) -> None:
    for name, wanted in needed.items():
        if type(given.get(name)) is not wanted:
            found = reprlib.repr(given[name]) if name in given else "missing"
            raise InvalidInputError(f"{name!r} must be {_TYPES[wanted]}, and is {found}.")


def _properties(line: Json, needed: Fields) -> Json:
    given = line.get("properties", {})
    _check_types({"properties": given}, {"properties": dict})
    found = {
        name: value if needed.get(name) is dict else _property(name, value)
        for name, value in given.items()
        if value is not None
    }
    _check_types(found, needed)
    return found


def _property(name: str, given: Any) -> Any:
    if not _PROPERTY.fullmatch(name):
        raise InvalidInputError(f"{reprlib.repr(name)} is not the name of a property.")
    if not isinstance(given, list):
        return _scalar(name, given)
    items = [_scalar(name, item) for item in given]
    if len({*map(type, items)}) > 1:
        raise InvalidInputError(f"The list {name!r} mixes values of several types.")
    return items


def _scalar(name: str, given: Any) -> Any:
    if isinstance(given, str | int | float):
        return given
    try:
        [(tag, text)] = given.items()
        if tag == DAY:
            return date.fromisoformat(text)
        if tag == TIME and (moment := datetime.fromisoformat(text)).tzinfo:
            return in_utc(moment)
    except (AttributeError, OverflowError, TypeError, ValueError):
        pass
    raise InvalidInputError(
        f"{name!r} has {reprlib.repr(given)}, which is not text, a number, a day such as "
        f'{{"{DAY}": "2025-03-01"}} or {_TYPES[datetime]}.'
    )


def _check_values(value: Any, depth: int = 0) -> None:
    """For what JSON can say, and Neo4j or a reply cannot carry."""
    if isinstance(value, str):
        if not value.isascii() and _SURROGATE.search(value):
            raise InvalidInputError("It has text that is not valid Unicode.")
    elif isinstance(value, dict | list):
        if depth > _DEEPEST:
            raise InvalidInputError(f"It is nested more than {_DEEPEST} deep.")
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_values(item, depth + 1)
    elif isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise InvalidInputError(f"The number {reprlib.repr(value)} does not fit in 64 bits.")
    elif isinstance(value, float) and not math.isfinite(value):
        raise InvalidInputError(f"The number {value} is not finite.")


async def batch_of(
    digest: str, position: int, texts: Sequence[str], vetted: Callable[[Line], Line]
) -> ExportBatch:
    def line_at(at: int, text: str) -> Line:
        try:
            line = vetted(parsed(text))
        except InvalidInputError as error:
            raise InvalidInputError(f"Line {at + 1} of the export: {error}") from None
        is_last = at == position + len(texts) - 1
        if isinstance(line, Header) != (at == 0) or (isinstance(line, End) and not is_last):
            raise InvalidInputError(f"Line {at + 1} of the export is out of its place.")
        return line

    lines = await asyncio.to_thread(lambda: [line_at(*it) for it in enumerate(texts, position)])
    return ExportBatch(digest, position, lines)
