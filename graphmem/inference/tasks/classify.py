"""The part of life that a statement belongs to, and its category in a workspace's own scheme."""

from collections.abc import Mapping
from typing import get_args

from graphmem.domain.rules import LifeArea
from graphmem.inference.authorship import chance_that
from graphmem.inference.tasks.base import Call, record, words
from graphmem.text.sentences import one_line

LIFE_AREA_PROMPT, CATEGORY_PROMPT = "life_area", "category"
_NONE = "none of these"
_REVEALS = record(reveals={"type": "boolean"})


async def life_area(call: Call, text: str) -> LifeArea:
    schema = record(area={"enum": [*get_args(LifeArea)]})
    found: LifeArea = (await call(LIFE_AREA_PROMPT, one_line(text), schema))["area"]
    return found


async def revealing(call: Call, text: str, topic: str) -> float:
    """The chance that it tells something private. An area is only the nearest of a few."""
    reply = await call("reveals", f"{one_line(text)}\nTopic: {topic}", _REVEALS)
    return chance_that(reply, "reveals", True, if_untold=1)


async def category(call: Call, categories: Mapping[str, str], note: str) -> str | None:
    """`categories` has what each one is for."""
    listed = (f"- {name}: {one_line(use)}".rstrip(": ") for name, use in categories.items())
    text = "\n".join(["Categories:", *listed, f"Note: {note}"])
    schema = record(topic=words(40), category={"enum": [*categories, _NONE]})
    found = (await call(CATEGORY_PROMPT, text, schema))["category"]
    return found if found in categories else None
