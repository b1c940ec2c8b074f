"""What every task shares: how it reaches a model, and the parts of its schema."""

from collections.abc import Awaitable
from typing import Protocol

from graphmem.domain.types import Json


class Call(Protocol):
    def __call__(self, prompt: str, text: str, schema: Json) -> Awaitable[Json]:
        """The model's reply to `text`, under the prompt of that name."""


NULL: Json = {"type": "null"}


def record(optional: Json | None = None, **required: Json) -> Json:
    return {
        "type": "object",
        "properties": required | (optional or {}),
        "required": [*required],
        "additionalProperties": False,
    }


def words(longest: int) -> Json:
    """Bounded, so that a model which repeats itself still ends."""
    return {"type": "string", "maxLength": longest}


def array(items: Json, most: int, least: int = 0) -> Json:
    return {"type": "array", "items": items, "maxItems": most} | (
        {"minItems": least} if least else {}
    )


def source(count: int) -> Json:
    """The number of one of `count` sources."""
    return {"type": "integer", "minimum": 1, "maximum": count}
