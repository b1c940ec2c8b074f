"""What the server answers. Fields that a later server adds are kept, untyped."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field


class Reply(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True)

    @property
    def as_json(self) -> dict[str, Any]:
        """As the server sent it."""
        return self.model_dump(mode="json", exclude_unset=True)


class Conclusion(Reply):
    """One observer's belief. It has a `score` only from recall."""

    type: Literal["conclusion"] = "conclusion"
    id: str
    content: str
    observer_id: str
    observed_id: str
    session_id: str | None
    level: str
    kind: str
    attribution: str
    stated_by: str
    confidence: float
    source_ids: list[str]
    venue: dict[str, str] | None
    since: datetime
    until: datetime | None
    ended_because: str | None
    expires_at: datetime | None
    category: str | None = None
    withheld: str | None = None
    score: float | None = None


class Message(Reply):
    type: Literal["message"] = "message"
    id: str
    content: str
    peer_id: str
    session_id: str
    metadata: dict[str, Any]
    created_at: datetime
    withheld: str | None = None
    score: float | None = None


class Event(Reply):
    """A tool call."""

    id: str
    session_id: str
    peer_id: str
    name: str
    kind: str
    command: str | None
    files: list[str]
    ok: bool | None
    created_at: datetime


class SkillSource(Reply):
    session_id: str
    event_ids: list[str]
    prompt: str | None


class Skill(Reply):
    """`content` is its SKILL.md."""

    type: Literal["skill"] = "skill"
    id: str
    state: Literal["draft", "approved", "rejected"]
    repo: str | None
    name: str
    description: str
    content: str
    sources: list[SkillSource]
    score: float | None = None


class Recalled(Reply):
    items: list[Annotated[Conclusion | Message | Skill, Field(discriminator="type")]]


class Edge(Reply):
    """`source` rests on `target`. An edge to a message has the words that it quotes."""

    source: str
    target: str
    quote: str | None = None
    context: bool | None = None


class Chain(Reply):
    """The first node is the one that was asked for."""

    nodes: list[Annotated[Conclusion | Message, Field(discriminator="type")]]
    edges: list[Edge]


class Citation(Reply):
    id: str
    type: Literal["conclusion", "message"]
    quote: str


class Answer(Reply):
    """With the `status` `inconclusive` or `unknown` there is no answer, and so no citation."""

    content: str
    status: Literal["answered", "likely", "inconclusive", "unknown"]
    citations: list[Citation]
    related: list[Citation]


class Conflict(Reply):
    a: Conclusion
    b: Conclusion


class Difference(Reply):
    only_a: list[Conclusion]
    only_b: list[Conclusion]
    shared: list[Conclusion]
    conflicting: list[Conflict]


class Knower(Reply):
    peer_id: str
    since: datetime
    evidence: list[Citation]


class Forgotten(Reply):
    """How many of each a deletion takes."""

    messages: int
    conclusions: int
    observations: int
    entities: int
    events: int
    sessions: int
    peers: int
    restored_conclusions: int


class Affected(Reply):
    """A belief, and those who would lose or regain it."""

    content: str
    observer_ids: list[str]


class Selection(Reply):
    message_ids: list[str] = []
    conclusion_ids: list[str] = []


class Topic(Reply):
    """What forgetting a topic would take. Unless it is `complete`, look again afterwards."""

    counts: Forgotten
    messages: list[Message]
    lost: list[Affected]
    restored: list[Affected]
    selection: Selection
    complete: bool


class Outcome(Reply):
    state: Literal["pending", "derived", "nothing_to_learn", "skipped", "failed"]
    reason: str | None
    conclusion_ids: list[str]


class Summary(Reply):
    content: str


class Context(Reply):
    messages: list[Message]
    summary: Summary | None
    peer_representation: str | None
    peer_card: list[str] | None


class Attempt(Reply):
    """Its `premises` gave a `conclusion`, or else it was rejected for a `reason`."""

    level: str
    premises: list[str]
    wording: str | None
    conclusion: str | None
    reason: str | None


class Dream(Reply):
    id: str
    observer_id: str
    observed_id: str
    started_at: datetime
    finished_at: datetime | None
    made: list[Attempt]
    rejected: list[Attempt]


class Briefing(Reply):
    text: str
    ids: list[str]


class Entry(Reply):
    name: str
    path: str
    type: Literal["folder", "file"]


class Folder(Reply):
    path: str
    entries: list[Entry]
    truncated: bool


class Match(Reply):
    path: str
    line: int
    text: str


class Matches(Reply):
    matches: list[Match]
    truncated: bool


class Symbol(Reply):
    name: str
    kind: str
    line: int
    end_line: int


class CodeFile(Reply):
    repo: str
    path: str
    indexed: bool
    symbols: list[Symbol]
    imports: list[str]
    imported_by: list[str]
    conclusions: list[Conclusion]
    messages: list[Message]
    events: list[Event]
