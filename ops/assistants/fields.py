"""Reading payloads whose shape changes from one version of an assistant to the next."""

import json

from .dialects import Json


def text_at(source: Json, *keys: str) -> str:
    """The first that is text and not empty. Half of a surrogate pair would be refused."""
    found = next((it for key in keys if isinstance(it := source.get(key), str) and it), "")
    return found.encode(errors="replace").decode().replace("\0", "")


def as_object(value: object) -> Json:
    """An object, or JSON text that holds one. Anything else is an empty object."""
    if isinstance(value, str | bytes):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {}
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else []
