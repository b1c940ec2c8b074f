"""Finding the beliefs and messages that bear on a query, with no generating model."""

import re
from collections.abc import Iterable, Sequence

from graphmem.db.filters import compile_filter
from graphmem.domain.answers import Hit
from graphmem.domain.lens import Lens
from graphmem.domain.messages import Message
from graphmem.domain.search import SearchQuery
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json, Stage
from graphmem.engine import Engine
from graphmem.recall.pipeline import Depth, retrieve
from graphmem.store.messages import handouts, messages
from graphmem.store.messages.visibility import screen
from graphmem.store.tenancy.peers import without_consent
from graphmem.text.words import UNSPACED

_FEWEST_ENTRIES, _FEWEST_BELIEFS = 40, 20
# Twice as many take twice as long, and find no more.
_RERANKED = 20
_LETTER = re.compile(rf"(?!{UNSPACED.pattern})\w")


async def recall(
    engine: Engine,
    lens: Lens,
    query: str,
    limit: int,
    about: Sequence[str] | None = None,
    without: Iterable[Stage] = (),
) -> list[Hit]:
    """The best `limit` hits, noted as handed out."""
    search_query = SearchQuery(
        query, lens, None if about is None else list(about), without=frozenset(without)
    )
    few = max(limit, _FEWEST_BELIEFS)
    depth = Depth(max(limit, _FEWEST_ENTRIES), _RERANKED, climbed=few, beliefs=few)
    found = (await retrieve(engine, search_query, depth)).hits
    hits: list[Hit] = []
    step = 2 * limit
    while found and len(hits) < limit:
        hits += await _screened(engine, lens, found[:step])
        found, step = found[step:], 4 * step
    del hits[limit:]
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
    search_query = SearchQuery(
        query, lens, None, condition=condition, values=values, without=frozenset(without)
    )
    depth = Depth(max(limit, _FEWEST_ENTRIES), _RERANKED, folded=True, climbed=0, beliefs=limit)
    hits = (await retrieve(engine, search_query, depth)).hits
    said = [(hit.item, hit) for hit in hits if isinstance(hit.item, Message)]
    if barred := await without_consent(engine.graph, lens, {message.peer for message, _ in said}):
        narrower = {"AND": [filters, {"NOT": [{"peer_id": barred}]}]}
        return await search_messages(engine, workspace, lens, query, narrower, limit, without)
    # One who searches for a phrase expects the messages that have it first.
    found = sorted(said, key=lambda pair: not _has_phrase(pair[0].content, query.strip()))[:limit]
    await handouts.record(engine.graph, lens.workspace, [message for message, _ in found])
    return found


async def _screened(engine: Engine, lens: Lens, hits: list[Hit]) -> list[Hit]:
    said = {hit.item.id for hit in hits if isinstance(hit.item, Message)}
    allowed = await screen(engine.graph, lens, said)
    return [hit for hit in hits if hit.item.id not in said or allowed.holds_whole(hit.item.id)]


def _has_phrase(text: str, phrase: str) -> bool:
    """As whole words. A script without spaces shows no ends of words."""
    text, phrase, at = text.lower(), phrase.lower(), -1
    while (at := text.find(phrase, at + 1)) >= 0:
        end = at + len(phrase)
        sides = (phrase[0], text[at - 1 : at]), (phrase[-1], text[end : end + 1])
        if all(UNSPACED.match(own) or not _LETTER.match(beside) for own, beside in sides):
            return True
    return False
