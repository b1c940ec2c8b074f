"""Whether a new statement makes an old one false, and in what way."""

import json
from functools import cache
from typing import Literal

from graphmem.inference.authorship import chance_that
from graphmem.inference.interfaces import Generator, Task, Urgency
from graphmem.inference.prompts import Prompt, load_prompt
from graphmem.inference.tasks.base import record, words
from graphmem.inference.tasks.calls import whole_reply

PROMPT = "relate"
Ending = Literal["changes", "differs", "clashes"]
_ENDINGS: dict[str, Ending] = {
    "a change": "changes",
    "another value": "differs",
    "cannot change": "clashes",
}
_VERDICT, _FALSE = "old note", "now false"
_VERDICTS = {_VERDICT: {"enum": ["still true", _FALSE]}}
_AT_A_GLANCE = record(None, **_VERDICTS)
_MAX_TOKENS = 120
# A model that gives no probability always gets a second look.
_FAIRLY_SURE = 0.9


@cache
def prompts() -> tuple[Prompt, Prompt]:
    """With bare verdicts as its examples, and with their reasons. The two err differently."""
    whole = load_prompt(PROMPT)
    bare = ((given, {_VERDICT: json.loads(reply)[_VERDICT]}) for given, reply in whole.examples)
    return whole.with_examples(bare), whole


async def chance_of_ending(model: Generator, old: str, new: str, urgency: Urgency) -> float:
    """Quick. It misses little, and is often wrong when it is not sure."""
    reply = await whole_reply(
        model, Task(prompts()[0], _text(old, new), _AT_A_GLANCE, _MAX_TOKENS, urgency)
    )
    return chance_that(reply, _VERDICT, _FALSE, if_untold=_FAIRLY_SURE)


async def conflict_kind(
    model: Generator, old: str, new: str, urgency: Urgency, is_ended: bool = False
) -> Ending | None:
    """If it `is_ended` for sure, only the way is asked: a small model talks itself out of many."""
    verdicts = {_VERDICT: {"enum": [_FALSE]}} if is_ended else _VERDICTS
    schema = record({"how": {"enum": [*_ENDINGS]}}, why=words(80), **verdicts)
    reply = await whole_reply(
        model, Task(prompts()[1], _text(old, new), schema, _MAX_TOKENS, urgency)
    )
    return _ENDINGS[reply.get("how") or "a change"] if reply[_VERDICT] == _FALSE else None


def _text(old: str, new: str) -> str:
    return f"Old: {old}\nNew: {new}"
