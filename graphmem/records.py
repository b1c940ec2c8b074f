"""What the engine takes and returns."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Generic, Literal, TypeVar

T = TypeVar("T")
Json = dict[str, Any]

DEFAULT_ORGANIZATION = "default"

Level = Literal["explicit", "deductive", "inductive", "contradiction"]
Attribution = Literal["self", "hearsay", "world"]
OutcomeState = Literal["pending", "derived", "nothing_to_learn", "skipped", "failed"]


@dataclass(frozen=True)
class Workspace:
    """`id` is the client's name for it. `uid` is what every node inside it carries."""

    id: str
    uid: str
    organization: str
    metadata: Json
    configuration: Json
    created_at: datetime


@dataclass(frozen=True)
class Peer:
    id: str
    uid: str
    metadata: Json
    configuration: Json
    created_at: datetime


@dataclass(frozen=True)
class Session:
    id: str
    uid: str
    metadata: Json
    configuration: Json
    created_at: datetime
    is_active: bool
    last_seq: int


@dataclass(frozen=True)
class MemberSettings:
    """None means unset: `observe_me` then follows the peer, and `observe_others` is off."""

    observe_me: bool | None = None
    observe_others: bool | None = None


@dataclass(frozen=True)
class NewMessage:
    peer: str
    content: str
    metadata: Json = field(default_factory=dict)
    configuration: Json = field(default_factory=dict)
    created_at: datetime | None = None


@dataclass(frozen=True)
class Message:
    id: str
    session: str
    peer: str
    seq: int
    content: str
    metadata: Json
    created_at: datetime
    token_count: int


@dataclass(frozen=True)
class Outcome:
    state: OutcomeState
    reason: str | None
    conclusion_ids: list[str]


@dataclass(frozen=True)
class Span:
    """Characters `start` to `end` of a message. A `context` span only explains another."""

    message: str
    start: int
    end: int
    context: bool = False


@dataclass(frozen=True)
class Fact:
    """A checked statement, not yet in the graph."""

    content: str
    about: str
    attribution: Attribution
    confidence: float
    sources: tuple[Span, ...]
    period: tuple[date, date] | None = None


@dataclass(frozen=True)
class Conclusion:
    """One observer's belief in one observation: an `OBSERVES` edge."""

    id: str
    content: str
    observer: str
    observed: str
    session: str | None
    level: Level
    since: datetime
    until: datetime | None
    source_ids: list[str]
    times_derived: int
    attribution: Attribution
    stated_by: str
    confidence: float


@dataclass(frozen=True)
class Lens:
    """Whose eyes a read looks through, and how far. With no reader, it sees the workspace."""

    workspace: str
    reader: str | None = None
    sessions: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Citation:
    id: str
    type: Literal["conclusion", "message"]
    quote: str


@dataclass(frozen=True)
class Paging:
    page: int = 1
    size: int = 50
    reverse: bool = False


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    total: int
    paging: Paging
