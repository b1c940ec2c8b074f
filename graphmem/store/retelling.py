"""Showing a belief as its reader heard it.

A fact that was said several times is stored once, with the words and the time of the first. One
who may see only a later saying gets the words, the time and the session of that.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from graphmem.records import Json


def marked(found: Any) -> Iterator[tuple[Json, str]]:
    """Each belief among a query's rows that records.retold marks, and its id. The marks go."""
    if isinstance(found, list):
        for item in found:
            yield from marked(item)
    elif isinstance(found, dict) and "retold" not in found:
        yield from marked([it for it in found.values() if isinstance(it, dict | list)])
    elif isinstance(found, dict) and (belief := found.pop("retold")):
        yield found, belief


def put_in(beliefs: list[tuple[Json, str]], heard: Mapping[str, Json]) -> None:
    for item, belief in beliefs:
        item |= {name: value for name, value in heard.get(belief, {}).items() if name in item}
