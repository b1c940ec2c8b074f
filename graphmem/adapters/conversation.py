"""What every adapter does: fetch memory before a turn, and record the turn afterwards."""

from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

from graphmem.client import Conclusion, Memory, Message
from graphmem.domain.memory_block import wrapped


@dataclass(frozen=True)
class Conversation:
    """One `user` talks to an `agent`. `tokens` limits the memory that is added to a prompt."""

    memory: Memory
    user: str
    session: str = field(default_factory=lambda: uuid4().hex)
    agent: str = "assistant"
    tokens: int = 600

    def context(self, prompt: str) -> str:
        return self.memory.context_block(
            self.user, prompt, session=self.session, tokens=self.tokens
        )

    def record(self, prompt: str, reply: str) -> None:
        self.memory.capture(self.session, self.user, prompt, reply, agent=self.agent)

    def tools(self) -> list[Callable[..., str]]:
        """Plain functions. The model cannot choose whose memory they reach."""

        def recall(query: str) -> str:
            """Search what is remembered about the user, and what they said in earlier talks."""
            found = self.memory.seen_by(self.user).recall(query)
            lines = [_line(it) for it in found if isinstance(it, Conclusion | Message)]
            return wrapped(lines) if lines else "Nothing is remembered about that."

        def remember(fact: str) -> str:
            """Store one lasting fact that the user has stated, as a sentence that stands alone."""
            self.memory.state(self.user, fact, venue=self.memory.lens.venue)
            return "Remembered."

        return [recall, remember]


def _line(item: Conclusion | Message) -> str:
    text = " ".join(item.content.split())
    if isinstance(item, Conclusion):
        return f"[{item.since:%Y-%m-%d}] {text}"
    return f"[{item.created_at:%Y-%m-%d}] {item.peer_id} said: {text[:600]}"
