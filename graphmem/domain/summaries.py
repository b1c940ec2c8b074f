"""Summaries of sessions."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from graphmem.domain.messages import Span

SummaryKind = Literal["short", "long"]


@dataclass(frozen=True)
class SummaryLine:
    text: str
    sources: tuple[Span, ...]

    @property
    def messages(self) -> list[str]:
        return [*dict.fromkeys(it.message for it in self.sources)]


@dataclass(frozen=True)
class Summary:
    """Of a session up to `message`, which is its number `last_seq`."""

    id: str
    kind: SummaryKind
    message: str
    last_seq: int
    created_at: datetime
    lines: list[SummaryLine]

    @property
    def content(self) -> str:
        return "\n".join(line.text for line in self.lines)
