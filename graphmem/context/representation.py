"""A representation: what one observer believes about one peer, as Markdown."""

from dataclasses import dataclass

from graphmem.engine import Engine
from graphmem.language.sentences import one_line
from graphmem.recall.nearest import nearest
from graphmem.records import Conclusion, Level
from graphmem.store.beliefs import Pair

_HEADINGS: dict[Level, str] = {
    "explicit": "Explicit Observations",
    "deductive": "Deductive Observations",
    "inductive": "Inductive Observations",
    "contradiction": "Contradictions",
}


@dataclass(frozen=True)
class Selection:
    """How the `limit` is spent: on matches for `query`, on the most often heard, on the newest."""

    limit: int
    query: str | None = None
    matches: int | None = None
    max_distance: float | None = None
    most_frequent: bool = False


@dataclass(frozen=True)
class Representation:
    """`beliefs` has the most wanted first. The first `matched` of them match the query."""

    beliefs: list[Conclusion]
    matched: int

    def first(self, count: int) -> "Representation":
        return Representation(self.beliefs[:count], min(self.matched, count))

    @property
    def text(self) -> str:
        """Matches lead, as some clients keep only the first lines. The rest is oldest first."""
        rest = sorted(self.beliefs[self.matched :], key=lambda belief: belief.since, reverse=True)
        ordered = self.beliefs[: self.matched] + rest[::-1]
        sections = [
            "\n".join([f"## {heading}", "", *lines])
            for level, heading in _HEADINGS.items()
            if (lines := [_line(belief) for belief in ordered if belief.level == level])
        ]
        return "\n\n".join(sections)


async def select(engine: Engine, pair: Pair, wanted: Selection) -> Representation:
    matches: list[Conclusion] = []
    if wanted.query and wanted.query.strip():
        count = min(wanted.matches or max(wanted.limit // 3, 1), wanted.limit)
        matches = await nearest(engine, pair, wanted.query, count, wanted.max_distance)
    frequent: list[Conclusion] = []
    if wanted.most_frequent:
        count = wanted.limit // (3 if wanted.query else 2)
        frequent = await pair.first(engine.graph, "most_frequent", count)
    newest = await pair.first(engine.graph, "newest", wanted.limit)
    distinct = {belief.id: belief for belief in (*matches, *frequent, *newest)}
    return Representation(list(distinct.values())[: wanted.limit], len(matches))


def _line(belief: Conclusion) -> str:
    return f"[{belief.since:%Y-%m-%d %H:%M:%S}] {one_line(belief.content)}"
