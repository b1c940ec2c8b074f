"""One request for a completion: whose it is, the memory that it gets, and what is recorded."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from litestar import Response

from graphmem.client import AsyncMemory
from graphmem.domain import chat_messages
from graphmem.domain.ids import fingerprint
from graphmem.domain.types import Json
from graphmem.errors import GraphmemError

from .upstream import Upstream

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Exchange:
    memory: AsyncMemory
    peer: str
    named_session: str | None
    body: Json

    async def completed_by(self, upstream: Upstream, tokens: int) -> Response[Any]:
        """The prompt is stored first, so that a model which is down loses nothing."""
        messages = self.body["messages"]
        prompt = chat_messages.last_prompt(messages).replace("\0", "")
        block = await self.memory.context_block(
            self.peer, prompt, session=self._session, tokens=tokens
        )
        await self.memory.capture(self._session, self.peer, prompt, turn=self._turn)
        body = self.body | {"messages": chat_messages.with_memory(messages, block)}
        return await upstream.forward("chat/completions", body, self._record)

    @property
    def _session(self) -> str:
        """The protocol names none, but every request of a chat repeats its first prompt."""
        first = chat_messages.prompts(self.body["messages"])[:1]
        today = datetime.now(UTC).date()
        return self.named_session or f"chat-{today}-{fingerprint(self.peer, first)[:16]}"

    @property
    def _turn(self) -> str:
        """The same after a retry or a tool's result, which bring the prompt again."""
        return fingerprint(chat_messages.prompts(self.body["messages"]))

    async def _record(self, reply: str) -> None:
        turn, text = fingerprint(self._turn, reply), reply.replace("\0", "")
        try:
            await self.memory.capture(self._session, self.peer, reply=text, turn=turn)
        except GraphmemError as error:  # The reply has been paid for, and goes out all the same.
            log.warning("A model's reply was not recorded. %s", error)
