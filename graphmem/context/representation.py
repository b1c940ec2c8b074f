"""A representation: what one observer believes about one peer, as Markdown."""

from dataclasses import dataclass, field, replace

from graphmem.engine import Engine
from graphmem.language.sentences import one_line
from graphmem.language.words import terms
from graphmem.policy.rules import WISHES
from graphmem.policy.venues import Venue
from graphmem.recall.nearest import EMBEDDING_SECONDS, distance
from graphmem.recall.pipeline import Depth, retrieve
from graphmem.recall.probe import Probe
from graphmem.records import Conclusion, Level, Stage
from graphmem.store.beliefs import Pair

# An agent waits for its context before every turn, and these two only lead to messages.
SKIPPED_STAGES: frozenset[Stage] = frozenset({"conversation", "summaries"})
NOTICE = "These preferences yield to the repository's own instructions and to safety."
_FEWEST_ENTRIES = 20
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
    """`beliefs` has the most wanted first. The first `matched` of them match the query.

    One that `is_ruled` was read in a venue or under a profile.
    """

    beliefs: list[Conclusion]
    matched: int
    is_ruled: bool = False
    venue: Venue | None = None
    _lines: dict[str, str] = field(default_factory=dict, compare=False, repr=False)

    def first(self, count: int) -> "Representation":
        return replace(self, beliefs=self.beliefs[:count], matched=min(self.matched, count))

    @property
    def text(self) -> str:
        """Matches lead, as some clients keep only the first lines. The rest is oldest first."""
        rest = sorted(self.beliefs[self.matched :], key=lambda belief: belief.since, reverse=True)
        ordered = self.beliefs[: self.matched] + rest[::-1]
        sections = [
            "\n".join([f"## {heading}", "", *lines])
            for level, heading in _HEADINGS.items()
            if (lines := [self._line(belief) for belief in ordered if belief.level == level])
        ]
        wishes = (belief for belief in ordered if belief.kind in WISHES)
        needs_notice = any(self.is_ruled or belief.venue for belief in wishes)
        return "\n\n".join([*sections, *[NOTICE] * needs_notice])

    def _line(self, belief: Conclusion) -> str:
        """Remembered, because fitting a budget writes the text many times."""
        if belief.id not in self._lines:
            self._lines[belief.id] = self._written(belief)
        return self._lines[belief.id]

    def _written(self, belief: Conclusion) -> str:
        """A read that names no venue sees all, and so is told where each belief holds."""
        limits = [] if self.venue else [part.replace("=", " ", 1) for part in belief.venue]
        where = f" (only in {', '.join(limits)})" if limits else ""
        return f"[{belief.since:%Y-%m-%d %H:%M:%S}] {one_line(belief.content + where)}"


async def select(engine: Engine, pair: Pair, wanted: Selection) -> Representation:
    matches: list[Conclusion] = []
    if wanted.query and wanted.query.strip():
        count = min(wanted.matches or max(wanted.limit // 3, 1), wanted.limit)
        matches = (await _matching(engine, pair, wanted.query, count, wanted.max_distance))[:count]
    frequent: list[Conclusion] = []
    if wanted.most_frequent:
        count = wanted.limit // (3 if wanted.query else 2)
        frequent = await pair.first(engine.graph, "most_frequent", count)
    newest = await pair.first(engine.graph, "newest", wanted.limit)
    distinct = {belief.id: belief for belief in (*matches, *frequent, *newest)}
    is_ruled = bool(pair.lens.venue or pair.lens.profile)
    chosen = list(distinct.values())[: wanted.limit]
    return Representation(chosen, len(matches), is_ruled, pair.lens.venue)


async def _matching(
    engine: Engine, pair: Pair, query: str, count: int, max_distance: float | None
) -> list[Conclusion]:
    """Best first. One whose distance is not known yet is near enough if it shares a word."""
    probe = Probe(query, pair.lens, [pair.about], without=SKIPPED_STAGES)
    found = await retrieve(
        engine, probe, Depth(max(count, _FEWEST_ENTRIES), patience=EMBEDDING_SECONDS)
    )
    nodes, asked = found.around.by_item, set(terms(query))

    def is_near(belief: Conclusion) -> bool:
        if max_distance is None:
            return True
        if (cosine := nodes[belief.id].cosine) is None:
            return not asked.isdisjoint(terms(belief.content))
        return distance(cosine, str(found.probe.model)) <= max_distance

    items = (hit.item for hit in found.hits)
    return [item for item in items if isinstance(item, Conclusion) and is_near(item)]
