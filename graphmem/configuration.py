"""Honcho's layered configuration: message over session over workspace, one leaf at a time."""

from typing import TypeVar, cast

from graphmem.records import Json

T = TypeVar("T")


def resolve(section: str, key: str, default: T, *narrowest_first: Json) -> T:
    for layer in narrowest_first:
        if (value := layer.get(section, {}).get(key)) is not None:
            return cast("T", value)
    return default
