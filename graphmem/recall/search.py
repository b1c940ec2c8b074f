"""Finding the beliefs and messages that bear on a query, with no generating model."""

import asyncio
import re
from collections.abc import Iterable, Sequence

from graphmem.engine import Engine
from graphmem.recall.neighbourhood import explore
from graphmem.recall.probe import Probe, Stage, prepared
from graphmem.recall.ranking import rank
from graphmem.records import Hit, Json, Lens, Message, Workspace
from graphmem.store import handouts, messages
from graphmem.store.filters import compile_filter

_FEWEST_ENTRIES = 40


async def recall(
    engine: Engine,
    lens: Lens,
    query: str,
    limit: int,
    about: Sequence[str] | None = None,
    without: Iterable[Stage] = (),
) -> list[Hit]:
    """The best `limit` hits, noted as handed out."""
    hits = (await ranked(engine, lens, query, limit, about, without))[:limit]
    await handouts.record(engine.graph, lens.workspace, [hit.item for hit in hits])
    return hits


async def search_messages(
    engine: Engine,
    workspace: Workspace,
    lens: Lens,
    query: str,
    filters: Json,
    limit: int,
    without: Iterable[Stage] = (),
) -> list[tuple[Message, Hit]]:
    """As `recall`, but messages alone. What was learned from them still helps to find them."""
    condition, values = compile_filter(filters, messages.FIELDS)
    if not query.strip():
        return []
    values |= {"workspace_id": workspace.id}
    probe = Probe(query, lens, None, condition=condition, values=values, without=frozenset(without))
    said = [
        (hit.item, hit)
        for hit in await _explored(engine, probe, limit)
        if isinstance(hit.item, Message)
    ]
    # One who searches for a phrase expects the messages that have it first.
    phrase = re.compile(rf"(?<!\w){re.escape(query.strip())}(?!\w)", re.IGNORECASE)
    found = sorted(said, key=lambda pair: not phrase.search(pair[0].content))[:limit]
    await handouts.record(engine.graph, lens.workspace, [message for message, _ in found])
    return found


async def ranked(
    engine: Engine,
    lens: Lens,
    query: str,
    wanted: int,
    about: Sequence[str] | None,
    without: Iterable[Stage] = (),
) -> list[Hit]:
    """All that was found, best first. Until the models are loaded, words alone find it."""
    probe = Probe(query, lens, None if about is None else list(about), without=frozenset(without))
    return await _explored(engine, probe, wanted)


async def _explored(engine: Engine, given: Probe, wanted: int) -> list[Hit]:
    probe, entries = await prepared(engine, given), max(wanted, _FEWEST_ENTRIES)
    found = await engine.graph.reading(lambda tx: explore(tx, probe, entries))
    return await asyncio.to_thread(rank, probe, found)
