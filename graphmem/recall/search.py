"""Finding the beliefs and messages that bear on a query, with no generating model."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graphmem.engine import Engine
from graphmem.recall.entry_points import Probe
from graphmem.recall.neighbourhood import explore
from graphmem.recall.ranking import rank
from graphmem.records import Hit, Json, Lens, Message, Workspace
from graphmem.store import handouts, messages
from graphmem.store.filters import compile_filter

_FEWEST_ENTRIES = 30


async def recall(
    engine: Engine, lens: Lens, query: str, limit: int, about: Sequence[str] | None = None
) -> list[Hit]:
    """The best `limit` hits, noted as handed out."""
    hits = (await ranked(engine, lens, query, limit, about))[:limit]
    await handouts.record(engine.graph, lens.workspace, [hit.item for hit in hits])
    return hits


async def search_messages(
    engine: Engine, workspace: Workspace, lens: Lens, query: str, filters: Json, limit: int
) -> list[Message]:
    """As `recall`, but messages alone. What was learned from them still helps to find them."""
    condition, values = compile_filter(filters, messages.FIELDS)
    if not query.strip():
        return []
    probe = Probe(
        query, lens, None, condition=condition, values=values | {"workspace_id": workspace.id}
    )
    hits = await _explored(engine, probe, limit)
    said = [hit.item for hit in hits if isinstance(hit.item, Message)]
    # One who searches for a phrase expects the messages that have it first.
    phrase = re.compile(rf"(?<!\w){re.escape(query.strip())}(?!\w)", re.IGNORECASE)
    found = sorted(said, key=lambda message: not phrase.search(message.content))[:limit]
    await handouts.record(engine.graph, lens.workspace, found)
    return found


async def ranked(
    engine: Engine, lens: Lens, query: str, wanted: int, about: Sequence[str] | None
) -> list[Hit]:
    """All that was found, best first. Until the models are loaded, words alone find it."""
    return await _explored(
        engine, Probe(query, lens, None if about is None else list(about)), wanted
    )


async def _explored(engine: Engine, probe: Probe, wanted: int) -> list[Hit]:
    if engine.models:
        embedder = engine.models.embedder
        probe = replace(probe, model=embedder.name, vector=await embedder.embed_query(probe.text))
    entries = max(wanted, _FEWEST_ENTRIES)
    return rank(probe.text, await engine.graph.reading(lambda tx: explore(tx, probe, entries)))
