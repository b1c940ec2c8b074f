"""The beliefs of one observer about one peer that are closest in meaning to a text."""

import asyncio
import contextlib
from dataclasses import replace

import numpy as np

from graphmem.db.filters import WILDCARD, compile_filter
from graphmem.db.graph import Graph, Row
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.lens import Lens
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json
from graphmem.engine import Engine
from graphmem.errors import InvalidInputError
from graphmem.inference import catalogue
from graphmem.inference.interfaces import Embedder, Urgency
from graphmem.recall.ranking import bm25
from graphmem.store.beliefs import conclusions
from graphmem.store.beliefs.held import Pair
from graphmem.store.messages import handouts

# Agents give a context three or four seconds.
EMBEDDING_SECONDS = 2
_EMBEDDED_ON_THE_SPOT, _CHARACTERS_READ = 16, 1000
_COMPARED_BY_WORDS = 500
# A pair with more beliefs is searched by the index, which is asked for spare ones.
_COMPARED_EXACTLY, _SPARE = 500, 100


async def query(
    engine: Engine,
    workspace: Workspace,
    filters: Json,
    text: str,
    limit: int,
    max_distance: float | None,
    project: str | None,
    lens: Lens,
) -> list[tuple[Conclusion, float | None]]:
    """Among the conclusions that pass `filters`. They are noted as handed out."""
    observer, observed = (
        filters.get(f"{role}_id", filters.get(role, "")) for role in ("observer", "observed")
    )
    if not all(
        isinstance(peer, str) and peer not in ("", WILDCARD) for peer in (observer, observed)
    ):
        raise InvalidInputError(
            "filters: name one observer_id and one observed_id at the top level."
        )
    condition, values = compile_filter(filters, conclusions.FIELDS)
    pair = Pair(
        replace(lens, reader=observer, project=project),
        str(observed),
        condition,
        values | {"workspace_id": workspace.id},
    )
    found = await nearest(engine, pair, text, limit, max_distance)
    await handouts.record(engine.graph, workspace.uid, [item for item, _ in found])
    return found


async def nearest(
    engine: Engine, pair: Pair, text: str, limit: int, max_distance: float | None = None
) -> list[tuple[Conclusion, float | None]]:
    """Nearest first, with distances. While the model is missing or slow, shared words decide."""
    if engine.models:
        with contextlib.suppress(TimeoutError):
            found = await _by_meaning(engine.graph, engine.models.embedder, pair, text, limit)
            return [(it, far) for it, far in found if max_distance is None or far <= max_distance]
    newest = await pair.first(engine.graph, "newest", _COMPARED_BY_WORDS)
    scores = bm25(text, [item.content for item in newest])
    ranking = sorted(zip(newest, scores, strict=True), key=lambda scored: -scored[1])
    kept = [item for item, score in ranking if score > 0 or max_distance is None]
    return [(item, None) for item in kept[:limit]]


def distance(cosine: float, model: str) -> float:
    """From 0 to 1 over the cosines that the model gives, which for some are all high."""
    known = catalogue.entries().get(model)
    return min((1 - cosine) / (1 - (known.lowest_cosine if known else 0)), 1)


async def _by_meaning(
    graph: Graph, embedder: Embedder, pair: Pair, text: str, limit: int
) -> list[tuple[Conclusion, float]]:
    is_large = await pair.has_more_than(graph, _COMPARED_EXACTLY)
    # Read first, so that one which is embedded between the two reads is in both, not neither.
    fresh = await _not_embedded(graph, pair, embedder.name, is_large)
    async with asyncio.timeout(EMBEDDING_SECONDS):
        vector = await embedder.embed_query(text)
        texts = [item.content[:_CHARACTERS_READ] for item in fresh]
        vectors = await embedder.embed_passages(texts, Urgency.LOOKUP) if fresh else []
    found = {
        item.id: (item, _cosine(vector, its)) for item, its in zip(fresh, vectors, strict=True)
    }
    for row in await _closest(graph, pair, embedder.name, vector, limit, is_large):
        found[row["item"]["id"]] = Conclusion(**row["item"]), row["cosine"]
    best = sorted(found.values(), key=lambda scored: -scored[1])[:limit]
    return [(item, distance(cosine, embedder.name)) for item, cosine in best]


async def closest(
    graph: Graph, pair: Pair, model: str, vector: list[float], limit: int
) -> list[Conclusion]:
    """Of those that have their vectors."""
    is_large = await pair.has_more_than(graph, _COMPARED_EXACTLY)
    rows = await _closest(graph, pair, model, vector, limit, is_large)
    return [Conclusion(**row["item"]) for row in rows]


async def _closest(
    graph: Graph, pair: Pair, model: str, vector: list[float], limit: int, is_large: bool
) -> list[Row]:
    wanted = {"model": model, "vector": vector, "breadth": 2 * limit + _SPARE}
    rows = await pair.from_index(graph, "nearest_by_index", limit, **wanted) if is_large else []
    return rows if len(rows) >= limit else await pair.rows(graph, "nearest", limit, **wanted)


async def _not_embedded(graph: Graph, pair: Pair, model: str, is_large: bool) -> list[Conclusion]:
    if not is_large:
        return await pair.first(graph, "not_embedded", _EMBEDDED_ON_THE_SPOT, model=model)
    among = {"model": model, "breadth": _COMPARED_EXACTLY}
    rows = await pair.from_index(graph, "newest_not_embedded", _EMBEDDED_ON_THE_SPOT, **among)
    return [Conclusion(**row["item"]) for row in rows]


def _cosine(first: list[float], second: list[float]) -> float:
    return float(np.dot(first, second) / np.linalg.norm(first) / np.linalg.norm(second))
