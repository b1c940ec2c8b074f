"""Telling which of a role's models wrote a reply, and how sure it was."""

from typing import Any

from graphmem.inference.interfaces import Generator, Task, Urgency
from graphmem.inference.prompts import Prompt


class SignedReply(dict[str, Any]):
    """Only a local model gives the `probability` of its reply among all that fit the schema."""

    def __init__(
        self, fields: dict[str, Any], model: str, probability: float | None = None
    ) -> None:
        super().__init__(fields)
        self.model, self.probability = model, probability


def probability_of(reply: dict[str, Any]) -> float | None:
    return reply.probability if isinstance(reply, SignedReply) else None


def chance_that(reply: dict[str, Any], field: str, value: object, if_untold: float) -> float:
    """For a field with two values. `if_untold` stands in for a probability that is not given."""
    sureness = max(probability_of(reply) or if_untold, 0.5)
    return sureness if reply.get(field) == value else 1 - sureness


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
