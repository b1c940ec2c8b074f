"""The part of the graph that a change can reach, as plain records."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from graphmem.domain.rules import Kind
from graphmem.domain.types import Attribution, Ending, Level

# What an observation does to another, for one who hears it later:
#   changes   announces a change: "moved to", "no longer"
#   differs   gives another value to something that can change
#   clashes   gives another value to something that cannot
#   denies    says that the other was never so
#   corrects  could be true as well, and so counts only in a correction
ConflictKind = Literal["changes", "differs", "clashes", "denies", "corrects"]
# When it was said, and then what orders messages of one time, and the sentences of one message.
Moment = tuple[datetime, datetime, int, int]


@dataclass(frozen=True)
class Assertion:
    """One message's saying of an observation, and the `observers` who learned it there.

    `leans_on` are the other messages that its `wording` took words from. `ended_in` are the later
    messages that end it, whoever heard them, and those `retracted_in` say that it was never so.
    `edges` identify what stores it.
    """

    message: str
    session: str
    moment: Moment
    observers: tuple[str, ...]
    speaker: str = ""
    project: str | None = None
    off_card: bool = False
    corrects: bool = False
    wording: str | None = None
    quote: str = ""
    leans_on: tuple[str, ...] = ()
    ended_in: tuple[str, ...] = ()
    retracted_in: tuple[str, ...] = ()
    edges: tuple[str, ...] = ()
    lapses_at: datetime | None = None
    venue: tuple[str, ...] = ()

    @property
    def at(self) -> datetime:
        return self.moment[0]


@dataclass(frozen=True)
class Premise:
    """An observation, and the time from which a conclusion has rested on it."""

    node: str
    at: datetime


Ground = tuple[Premise, ...]


@dataclass(frozen=True)
class Belief:
    """An `OBSERVES` edge: one stretch of time for which an observer held an observation.

    It ends in the messages `ended_in` only for a lens that sees one of them, and at `closed_at`
    for every lens.
    """

    id: str
    observer: str
    since: datetime
    until: datetime | None = None
    ended_because: Ending | None = None
    ended_by: str | None = None
    ended_in: tuple[str, ...] | None = None
    closed_at: datetime | None = None
    session: str | None = None
    position: int = 0
    times_derived: int = 1
    off_card: bool | None = None
    heard_in: tuple[str, ...] | None = None
    heard_at: tuple[datetime, ...] | None = None
    revoked_at: datetime | None = None
    revoked_as: Ending | None = None
    confirmed_at: datetime | None = None
    grounds: tuple[Ground, ...] = ()
    premises: tuple[str, ...] | None = None
    rests_on: tuple[str, ...] | None = None
    stated_in: tuple[str, ...] | None = None
    stated_for: tuple[str, ...] | None = None
    confidence: float | None = None
    lapses: tuple[datetime, ...] | None = None
    venue: tuple[str, ...] | None = None
    profiles: tuple[str, ...] | None = None
    carries: bool | None = None
    clocks: tuple[str, ...] | None = None
    clocks_from: tuple[datetime, ...] | None = None

    def holds_at(self, moment: datetime) -> bool:
        return self.since <= moment and (self.until is None or moment < self.until)


@dataclass(frozen=True)
class ConflictEdge:
    """On the observation that `by` bears on. Some observers have `dismissed` it as no conflict."""

    by: str
    kind: ConflictKind
    dismissed: tuple[str, ...] = ()


@dataclass
class Node:
    """An observation. One with premises has a `depth`, which is greater than theirs.

    `borrowed` are the terms of its content that came from them. One that was widened has the venue
    that it was `said_in`. One that is `imported` was inferred by another system, by its own rules.
    """

    id: str
    content: str
    about: str
    stated_by: str
    attribution: Attribution
    level: Level = "explicit"
    depth: int = 0
    project: str | None = None
    first_day: date | None = None
    last_day: date | None = None
    amends: str | None = None
    borrowed: tuple[str, ...] = ()
    ended_in: tuple[str, ...] = ()
    kind: Kind | None = None
    venue: tuple[str, ...] = ()
    said_in: tuple[str, ...] | None = None
    profiles: tuple[str, ...] = ()
    placed: bool = False
    carries: bool = False
    clock: str | None = None
    ages_from: datetime | None = None
    ends_at: datetime | None = None
    category: str | None = None
    pinned: bool = False
    assertions: list[Assertion] = field(default_factory=list)
    beliefs: list[Belief] = field(default_factory=list)
    conflicts: list[ConflictEdge] = field(default_factory=list)
    imported: bool = False

    def heard_by(self, observer: str) -> list[Assertion]:
        return [assertion for assertion in self.assertions if observer in assertion.observers]

    def held_by(self, observer: str) -> list[Belief]:
        return [belief for belief in self.beliefs if belief.observer == observer]

    @property
    def is_a_pattern(self) -> bool:
        """A user's edit of one is not: it rests on its original alone."""
        return self.level == "inductive" and not (self.amends or self.imported)

    @property
    def is_a_dispute(self) -> bool:
        """It is drawn anew from its two sides whenever they change."""
        return self.level == "contradiction" and not self.imported

    @property
    def observers(self) -> list[str]:
        heard = {peer for assertion in self.assertions for peer in assertion.observers}
        return sorted(heard | {belief.observer for belief in self.beliefs})


@dataclass
class Subgraph:
    """The nodes in `reach` are worked out anew. The others are what those depend on."""

    nodes: dict[str, Node]
    reach: set[str]


@dataclass(frozen=True)
class Loss:
    """What is to be as if it had never been. With a `peer` go all its beliefs.

    `sayings` are pairs of an observation and a message that no longer gives it.
    """

    messages: frozenset[str] = frozenset()
    nodes: frozenset[str] = frozenset()
    beliefs: frozenset[str] = frozenset()
    peer: str | None = None
    sayings: frozenset[tuple[str, str]] = frozenset()
