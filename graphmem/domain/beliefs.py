"""Facts, the conclusions that observers hold, and the entities that they mention."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from graphmem.domain import venues
from graphmem.domain.messages import Span
from graphmem.domain.rules import Kind, LifeArea
from graphmem.domain.types import Attribution, Ending, Json, Layer, Level, Withheld
from graphmem.domain.venues import Venue
from graphmem.text.mentions import EntityKind


@dataclass(frozen=True)
class Fact:
    """A checked statement, not yet in the graph. `claim` is `content` without who says so.

    It `corrects` a slip, with words such as "I meant". Its `sentence` is the one that it came
    from, which may say where and for how long it holds. `names` are those that the model found in
    it, and it `gives_name` if it says what its speaker is called.
    """

    content: str
    claim: str
    about: str
    attribution: Attribution
    confidence: float
    sources: tuple[Span, ...]
    period: tuple[date, date] | None = None
    corrects: bool = False
    kind: Kind | None = None
    sentence: str | None = None
    names: tuple[str, ...] = ()
    gives_name: str | None = None
    life_area: LifeArea | None = None
    category: str | None = None


@dataclass(frozen=True)
class Conclusion:
    """One observer's belief in one observation: an `OBSERVES` edge.

    It has an end only through a lens `with_ended`. `ended_by` is the conclusion that replaced it.
    `stated_with` is a client's metadata, as JSON text.
    """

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
    ended_because: Ending | None = None
    ended_by: str | None = None
    confirmed_at: datetime | None = None
    kind: Kind = "attribute"
    venue: Sequence[str] = ()
    expires_at: datetime | None = None
    pinned: bool = False
    approved: bool = False
    suggested: Sequence[str] | None = None
    withheld: Withheld | None = None
    category: str | None = None
    stated_with: str | None = None

    @property
    def layer(self) -> Layer:
        if self.kind == "project_fact":
            return "canon_candidate"
        return "session" if "session" in venues.as_fields(self.venue) else "relationship"


@dataclass(frozen=True)
class NewConclusion:
    content: str
    observer: str
    observed: str
    session: str | None = None
    kind: Kind | None = None
    venue: Venue | None = None
    metadata: Json | None = None


@dataclass(frozen=True)
class Entity:
    """`aliases` have the `id` and `name` of those merged into it. `mentions` includes theirs."""

    id: str
    name: str
    kind: EntityKind
    peer: str | None
    merged_into: str | None
    aliases: list[dict[str, str]]
    mentions: int


@dataclass(frozen=True)
class Card:
    """`sources` has the id of each line's conclusion. A card that a user set has none."""

    lines: list[str]
    sources: list[str] | None
