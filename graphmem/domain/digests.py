"""What is believed of one peer, gathered by time and by subject."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from graphmem.domain.beliefs import Conclusion


@dataclass(frozen=True)
class DatedBelief:
    """Its days are those that it speaks of, if any. `subjects` has entities' names by their ids."""

    conclusion: Conclusion
    first_day: date | None
    last_day: date | None
    subjects: Mapping[str, str] = field(default_factory=dict)

    @property
    def day(self) -> date:
        return self.first_day or self.conclusion.since.date()


@dataclass(frozen=True)
class Total:
    amount: float
    unit: str


@dataclass(frozen=True)
class Timeline:
    """Its `entries` are oldest first. If a `pattern` rests on them, each is another occasion."""

    subject: str
    entries: list[DatedBelief]
    pattern: Conclusion | None = None
    totals: list[Total] = field(default_factory=list)


@dataclass(frozen=True)
class NamedList:
    """All to which the peer has one type of relation, each name with the belief that says so."""

    relation: str
    items: Mapping[str, Conclusion]


@dataclass(frozen=True)
class Digest:
    upcoming: list[DatedBelief]
    lists: list[NamedList]
    timelines: list[Timeline]
