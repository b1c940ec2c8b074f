"""A representation: what one observer believes about one peer, as Markdown."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from graphmem.context.importance import weightiest
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.rules import WISHES
from graphmem.domain.search import SearchQuery
from graphmem.domain.types import Level, Stage
from graphmem.domain.venues import Venue
from graphmem.engine import Engine
from graphmem.recall.nearest import EMBEDDING_SECONDS, distance
from graphmem.recall.pipeline import Depth, retrieve
from graphmem.store.beliefs.held import Pair
from graphmem.store.tenancy import peers
from graphmem.text.sentences import one_line
from graphmem.text.words import terms

T = TypeVar("T")

# An agent waits for its context before every turn, and these two only lead to messages.
SKIPPED_STAGES: frozenset[Stage] = frozenset({"conversation", "summaries"})
NOTICE = "These preferences yield to the repository's own instructions and to safety."
_FEWEST_ENTRIES, _MOST_WEIGHED = 20, 25
_SOON, _MOST_SOON = timedelta(days=14), 3
_HEADINGS: dict[Level, str] = {
    "explicit": "Explicit Observations",
    "deductive": "Deductive Observations",
    "inductive": "Inductive Observations",
    "contradiction": "Contradictions",
}


@dataclass(frozen=True)
class BeliefSelection:
    """How the `limit` is spent: on matches for `query`, on what matters, on the newest."""

    limit: int
    query: str | None = None
    matches: int | None = None
    max_distance: float | None = None
    most_frequent: bool = False


@dataclass(frozen=True)
class Representation:
    """`beliefs` has the most wanted first. `matches` are the ids that the query found, best first.

    One that `is_ruled` was read in a venue or under a profile. `order` counts from the newest, and
    settles beliefs of one time. One that `is_terse` leaves out the time of day, to save tokens.
    """

    beliefs: list[Conclusion]
    matches: list[str]
    is_ruled: bool = False
    venue: Venue | None = None
    order: dict[str, int] = field(default_factory=dict)
    is_terse: bool = False
    _lines: dict[str, str] = field(default_factory=dict, compare=False, repr=False)

    def only(self, ids: Collection[str]) -> "Representation":
        return replace(self, beliefs=[it for it in self.beliefs if it.id in ids])

    def terse(self) -> "Representation":
        return replace(self, is_terse=True, _lines={})

    @property
    def text(self) -> str:
        """Matches lead, as some clients keep only the first lines. The rest is oldest first."""
        places = {key: at for at, key in enumerate(self.matches)}
        by_age = sorted(self.beliefs, key=lambda belief: self.order.get(belief.id, 0), reverse=True)
        ordered = sorted(by_age, key=lambda it: (places.get(it.id, len(places)), it.since))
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
        time = "" if self.is_terse else f" {belief.since:%H:%M:%S}"
        return f"[{belief.since:%Y-%m-%d}{time}] {one_line(belief.content + where)}"


async def select(engine: Engine, pair: Pair, wanted: BeliefSelection) -> Representation:
    graph, limit = engine.graph, wanted.limit
    query = wanted.query if wanted.query and wanted.query.strip() else None
    matched = min(wanted.matches or max(limit // 3, 1), limit)
    often = limit // (3 if query else 2) if wanted.most_frequent else 0
    matches, weighty, binding, soon, frequent, newest = await asyncio.gather(
        _matching(engine, pair, query, matched, wanted.max_distance) if query else _nothing(),
        weightiest(engine, pair, query, min(max(limit // 2, 1), _MOST_WEIGHED)),
        pair.first(graph, "binding", limit),
        _soon(engine, pair),
        pair.first(graph, "most_frequent", often) if often else _nothing(),
        pair.first(graph, "newest", limit),
    )
    pinned, orders = [it for it in binding if it.pinned], [it for it in binding if not it.pinned]
    orders = orders[: max(limit // 4, 1)]
    by_need = [*pinned, *matches, *orders, *weighty, *soon, *frequent, *newest]
    kept = {*[*_distinct(by_need)][:limit]}
    ranked = in_turns((orders, 2), (weighty, 8), (soon, 1), (matches or [*frequent, *newest], 1))
    chosen = [
        it for it in _distinct([*pinned, *ranked, *frequent, *newest]).values() if it.id in kept
    ]
    is_ruled, order = (
        bool(pair.lens.venue or pair.lens.profile),
        {it.id: at for at, it in enumerate(newest)},
    )
    return Representation(chosen, [it.id for it in matches], is_ruled, pair.lens.venue, order)


def in_turns(*shares: tuple[Sequence[T], int]) -> list[T]:
    """One list, of which any beginning has about these shares of each."""
    placed = (((at + 0.5) / share, it) for its, share in shares for at, it in enumerate(its))
    return [it for _, it in sorted(placed, key=lambda pair: pair[0])]


def _distinct(beliefs: Iterable[Conclusion]) -> dict[str, Conclusion]:
    return {it.id: it for it in beliefs}


async def _nothing() -> list[Conclusion]:
    return []


async def _soon(engine: Engine, pair: Pair) -> list[Conclusion]:
    graph, lens = engine.graph, pair.lens
    today = await peers.day_of(graph, lens.workspace, pair.about, lens.as_of or datetime.now(UTC))
    return await pair.first(graph, "upcoming", _MOST_SOON, today=today, latest=today + _SOON)


async def _matching(
    engine: Engine, pair: Pair, query: str, count: int, max_distance: float | None
) -> list[Conclusion]:
    """Best first. One whose distance is not known yet is near enough if it shares a word."""
    search_query = SearchQuery(query, pair.lens, [pair.about], without=SKIPPED_STAGES)
    found = await retrieve(
        engine, search_query, Depth(max(count, _FEWEST_ENTRIES), patience=EMBEDDING_SECONDS)
    )
    nodes, asked = found.around.by_item, set(terms(query))

    def is_near(belief: Conclusion) -> bool:
        if max_distance is None:
            return True
        if (cosine := nodes[belief.id].cosine) is None:
            return not asked.isdisjoint(terms(belief.content))
        return distance(cosine, str(found.search_query.model)) <= max_distance

    items = (hit.item for hit in found.hits)
    return [item for item in items if isinstance(item, Conclusion) and is_near(item)][:count]
