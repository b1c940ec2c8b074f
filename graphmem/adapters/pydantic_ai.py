"""Pydantic AI: a capability that adds memory to the instructions, and records each run."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic_ai import AgentRunResult, RunContext
from pydantic_ai.capabilities import AbstractCapability

from graphmem.adapters.conversation import Conversation


@dataclass
class GraphMemory(AbstractCapability[Any]):
    """For an agent that serves many users, `conversation` is a function of the run's context."""

    conversation: Conversation | Callable[[RunContext[Any]], Conversation]

    def get_instructions(self) -> Callable[[RunContext[Any]], Awaitable[str]]:
        async def memory(ctx: RunContext[Any]) -> str:
            return await asyncio.to_thread(self._of(ctx).context, _prompt(ctx))

        return memory

    async def after_run(
        self, ctx: RunContext[Any], *, result: AgentRunResult[Any]
    ) -> AgentRunResult[Any]:
        await asyncio.to_thread(self._of(ctx).record, _prompt(ctx), str(result.output))
        return result

    def _of(self, ctx: RunContext[Any]) -> Conversation:
        return self.conversation(ctx) if callable(self.conversation) else self.conversation


def _prompt(ctx: RunContext[Any]) -> str:
    parts = [ctx.prompt] if isinstance(ctx.prompt, str) else ctx.prompt or []
    return "\n".join(it for it in parts if isinstance(it, str))
