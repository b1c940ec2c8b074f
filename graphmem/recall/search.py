"""Finding the beliefs and messages that bear on a query, with no generating model."""

import re
from collections.abc import Iterable, Sequence

from graphmem.engine import Engine
from graphmem.language.words import UNSPACED
from graphmem.recall.pipeline import Depth, retrieve
from graphmem.recall.probe import Probe
from graphmem.recall.screening import screen
from graphmem.records import Hit, Json, Lens, Message, Stage, Workspace
from graphmem.store import handouts, messages
from graphmem.store.filters import compile_filter

_FEWEST_ENTRIES = 40
_RERANKED = 40


async def recall(
    engine: Engine,
    lens: Lens,
    query: str,
    limit: int,
    about: Sequence[str] | None = None,
    without: Iterable[Stage] = (),
    expand: bool = False,
) -> list[Hit]:
    """The best `limit` hits, noted as handed out. `expand` adds PageRank."""
    hits = (await ranked(engine, lens, query, limit, about, without, expand))[:limit]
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
    expand: bool = False,
) -> list[tuple[Message, Hit]]:
    """As `recall`, but messages alone. What was learned from them still helps to find them."""
    condition, values = compile_filter(filters, messages.FIELDS)
    if not query.strip():
        return []
    values |= {"workspace_id": workspace.id}
    probe = Probe(query, lens, None, condition=condition, values=values, without=frozenset(without))
    depth = Depth(max(limit, _FEWEST_ENTRIES), expand, _RERANKED, folded=True)
    hits = (await retrieve(engine, probe, depth)).hits
    said = [(hit.item, hit) for hit in hits if isinstance(hit.item, Message)]
    # One who searches for a phrase expects the messages that have it first.
    phrase = _as_whole_words(query.strip())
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
    expand: bool = False,
) -> list[Hit]:
    """All that was found, best first."""
    probe = Probe(query, lens, None if about is None else list(about), without=frozenset(without))
    depth = Depth(max(wanted, _FEWEST_ENTRIES), expand, _RERANKED)
    hits = (await retrieve(engine, probe, depth)).hits
    said = {hit.item.id for hit in hits if isinstance(hit.item, Message)}
    allowed = await screen(engine.graph, lens, said)
    return [hit for hit in hits if hit.item.id not in said or allowed.holds_whole(hit.item.id)]


def _as_whole_words(phrase: str) -> re.Pattern[str]:
    """A script without spaces shows no ends of words."""
    letter = rf"(?!{UNSPACED.pattern})\w"
    start = "" if UNSPACED.match(phrase[0]) else f"(?<!{letter})"
    end = "" if UNSPACED.match(phrase[-1]) else f"(?!{letter})"
    return re.compile(start + re.escape(phrase) + end, re.IGNORECASE)
