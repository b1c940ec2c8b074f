"""What one answer has spent of its budget, and on what."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from graphmem.inference.interfaces import Generator, Task
from graphmem.language.tokens import count_tokens
from graphmem.records import Json, Step

_SHORTEST_REPLY = 12


class OutOfTokensError(Exception):
    """The budget has no room for the next task."""


@dataclass
class Effort:
    seconds: float
    tokens: int
    steps: list[Step] = field(default_factory=list)
    began: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float:
        return self.began + self.seconds - time.monotonic()

    @property
    def tokens_left(self) -> int:
        return self.tokens - sum(step.tokens for step in self.steps)

    def record(self, name: str, found: Iterable[str] = (), tokens: int = 0, **given: Any) -> None:
        ended = round(time.monotonic() - self.began, 3)
        self.steps.append(Step(name, given, list(dict.fromkeys(found)), tokens, ended))

    async def generate(
        self, generator: Generator, name: str, task: Task, read: Iterable[str] = ()
    ) -> Json | None:
        """A prompt's fixed opening is not counted: a model reads that once for all questions."""
        reading = count_tokens(task.text)
        room = min(self.tokens_left - reading, task.max_tokens)
        if room < _SHORTEST_REPLY:
            raise OutOfTokensError
        reply = await generator.generate(replace(task, max_tokens=room))
        written = count_tokens(json.dumps(reply, ensure_ascii=False)) if reply else room
        self.record(name, read, reading + min(written, room))
        return reply
