"""The one way that evidence is found: enter, step, score, and if wanted rerank."""

import asyncio
from dataclasses import dataclass, field, replace
from functools import partial

from graphmem.domain.answers import Hit
from graphmem.domain.search import SearchQuery
from graphmem.engine import Engine
from graphmem.recall import reranker
from graphmem.recall.query import with_vector, with_what_it_names
from graphmem.recall.ranking import rank
from graphmem.store.search.neighbourhood import (
    FoundMessage,
    Neighbourhood,
    Worded,
    climb,
    enter_by_words,
    explore,
)
from graphmem.text.credentials import redacted


@dataclass(frozen=True)
class Depth:
    """`entries` come from each index, or `beliefs` from those of observations. `patience` is the
    seconds to wait for the query's vector.

    If `folded`, an observation that has messages is no hit itself, and only raises theirs. With
    `kept`, only so many hits are given, and only their messages' observations are read. With
    `climbed`, observations that no index gave are candidates only for so many of the best messages.
    """

    entries: int = 40
    reranked: int = 0
    folded: bool = False
    patience: float | None = None
    kept: int | None = None
    climbed: int | None = None
    beliefs: int | None = None


@dataclass(frozen=True)
class Findings:
    """`hits` are best first. `relevance` has the reranker's log odds for those that it read."""

    search_query: SearchQuery
    around: Neighbourhood
    hits: list[Hit]
    relevance: dict[str, float] = field(default_factory=dict)


async def retrieve(engine: Engine, given: SearchQuery, depth: Depth) -> Findings:
    """Until the models are loaded, words alone find it."""
    given = replace(given, text=redacted(given.text))

    async def read_the_words() -> tuple[SearchQuery, Worded]:
        named = await with_what_it_names(engine, given)
        search = partial(
            enter_by_words, search_query=named, entries=depth.entries, beliefs=depth.beliefs
        )
        return named, await engine.graph.reading(search)

    meant, (named, worded) = await asyncio.gather(
        with_vector(engine, given, depth.patience), read_the_words()
    )
    search_query = named.with_meaning_of(meant)
    climbs = not depth.kept and depth.climbed is None
    around = await engine.graph.reading(
        lambda tx: explore(tx, search_query, depth.entries, climbs, depth.beliefs, worded)
    )
    hits = await asyncio.to_thread(rank, search_query, around)
    if depth.climbed:
        best, known = _messages(around, hits)[: depth.climbed], len(around.observations)
        await engine.graph.reading(lambda tx: climb(tx, search_query, around, best))
        if len(around.observations) > known:
            hits = await asyncio.to_thread(rank, search_query, around)
    if depth.folded:
        said = {node.item.id for node in around.observations.values() if node.messages}
        hits = [hit for hit in hits if hit.item.id not in said]
    if depth.kept:
        hits = [
            hit
            for at, hit in enumerate(hits)
            if at < depth.kept or hit.item.id in search_query.also
        ]
        await engine.graph.reading(
            lambda tx: climb(tx, search_query, around, _messages(around, hits))
        )
    relevance = await reranker.relevance(engine, search_query, around, hits[: depth.reranked])
    return Findings(search_query, around, reranker.reordered(hits, relevance), relevance)


def _messages(around: Neighbourhood, hits: list[Hit]) -> list[FoundMessage]:
    return [around.messages[hit.item.id] for hit in hits if hit.item.id in around.messages]
