"""Whether a new statement makes an old one false, and in what way."""

import json
from functools import cache
from typing import Literal

from graphmem.errors import ModelError
from graphmem.inference.interfaces import Generator, Task, Urgency
from graphmem.inference.prompts import Prompt, load_prompt
from graphmem.inference.tasks.calling import record, words
from graphmem.records import Json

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
_WITH_REASON = record({"how": {"enum": [*_ENDINGS]}}, why=words(80), **_VERDICTS)
_MAX_TOKENS = 120


@cache
def prompts() -> tuple[Prompt, Prompt]:
    """With bare verdicts as its examples, and with their reasons. The two err differently."""
    whole = load_prompt(PROMPT)
    bare = ((given, {_VERDICT: json.loads(reply)[_VERDICT]}) for given, reply in whole.examples)
    return whole.with_examples(bare), whole


async def may_end(model: Generator, old: str, new: str, urgency: Urgency) -> bool:
    """Quick. It misses little, and is often wrong when it says yes."""
    task = Task(prompts()[0], _text(old, new), _AT_A_GLANCE, _MAX_TOKENS, urgency)
    return (await _reply(model, task)).get(_VERDICT) == _FALSE


async def bearing(model: Generator, old: str, new: str, urgency: Urgency) -> Ending | None:
    task = Task(prompts()[1], _text(old, new), _WITH_REASON, _MAX_TOKENS, urgency)
    reply = await _reply(model, task)
    return _ENDINGS[reply.get("how") or "a change"] if reply[_VERDICT] == _FALSE else None


async def _reply(model: Generator, task: Task) -> Json:
    if (reply := await model.generate(task)) is None:
        raise ModelError(f"{model.name} did not finish its reply in {_MAX_TOKENS} tokens.")
    return reply


def _text(old: str, new: str) -> str:
    return f"Old: {old}\nNew: {new}"
