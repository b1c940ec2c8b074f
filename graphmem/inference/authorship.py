"""Telling which of a role's models wrote a reply."""

from typing import Any

from graphmem.inference.interfaces import Generator, Task, Urgency
from graphmem.inference.prompts import Prompt


class SignedReply(dict[str, Any]):
    def __init__(self, fields: dict[str, Any], model: str) -> None:
        super().__init__(fields)
        self.model = model


class Author:
    """A generator for one piece of work, whose `name` is that of the model that last replied."""

    def __init__(self, generator: Generator) -> None:
        self._generator = generator
        self.name = generator.name

    async def generate(self, task: Task) -> dict[str, Any] | None:
        reply = await self._generator.generate(task)
        self.name = reply.model if isinstance(reply, SignedReply) else self._generator.name
        return reply

    async def prepare(self, prompt: Prompt, urgency: Urgency = Urgency.BACKGROUND) -> None:
        await self._generator.prepare(prompt, urgency)
