"""Finding the beliefs and messages that bear on a query, with no generating model."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.engine import Engine
from graphmem.recall.entry_points import Probe
from graphmem.recall.neighbourhood import explore
from graphmem.recall.ranking import rank
from graphmem.records import Hit, Lens
from graphmem.store import handouts

_FEWEST_ENTRIES = 30


async def recall(
    engine: Engine, lens: Lens, query: str, limit: int, about: Sequence[str] | None = None
) -> list[Hit]:
    """The best `limit` hits, noted as handed out."""
    hits = (await ranked(engine, lens, query, limit, about))[:limit]
    await handouts.record(engine.graph, lens.workspace, [hit.item for hit in hits])
    return hits


async def ranked(
    engine: Engine, lens: Lens, query: str, wanted: int, about: Sequence[str] | None
) -> list[Hit]:
    """All that was found, best first. Until the models are loaded, words alone find it."""
    probe = Probe(query, lens, None if about is None else list(about))
    if engine.models:
        embedder = engine.models.embedder
        probe = replace(probe, model=embedder.name, vector=await embedder.embed_query(query))
    entries = max(wanted, _FEWEST_ENTRIES)
    return rank(query, await engine.graph.reading(lambda tx: explore(tx, probe, entries)))
