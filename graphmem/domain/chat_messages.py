"""Lists of messages in OpenAI's form, each with a role and with text or parts."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from graphmem.domain.memory_block import without_injected


def text_of(content: Any) -> str:
    parts = content if isinstance(content, list) else [{"text": content}]
    texts = (it.get("text") for it in parts if isinstance(it, dict))
    return "\n".join(it for it in texts if isinstance(it, str))


def prompts(messages: Sequence[Any]) -> list[str]:
    """What the user wrote, turn by turn. A turn may be several messages in a row."""
    runs = groupby(messages, key=lambda it: it.get("role") == "user")
    turns = ("\n".join(text_of(it.get("content")) for it in run) for is_own, run in runs if is_own)
    return [own for it in turns if (own := without_injected(it).strip())]


def last_prompt(messages: Sequence[Any]) -> str:
    return "".join(prompts(messages)[-1:])


def with_memory(messages: Sequence[Any], block: str) -> list[Any]:
    """Many chat templates allow one system message, and only at the start."""
    if not block:
        return [*messages]
    first, *rest = messages
    if first.get("role") not in ("system", "developer"):
        return [{"role": "system", "content": block}, *messages]
    return [first | {"content": f"{text_of(first.get('content'))}\n\n{block}"}, *rest]
