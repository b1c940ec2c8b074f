"""Reading from a workspace that does not exist, so that Neo4j has planned the queries.

Planning them, at the start and again as the graph grows, takes longer than an agent waits for its
context.
"""

import asyncio
import contextlib
from dataclasses import asdict, replace
from datetime import UTC, datetime
from functools import partial

from graphmem.coding.briefing import brief
from graphmem.context.portrait import Subject
from graphmem.context.representation import SKIPPED_STAGES, BeliefSelection
from graphmem.context.session import context
from graphmem.db.graph import Graph, Plans
from graphmem.domain.ids import new_workspace_uid
from graphmem.domain.lens import Lens
from graphmem.domain.pages import Paging
from graphmem.domain.search import SearchQuery
from graphmem.domain.tenancy import Workspace
from graphmem.engine import Engine
from graphmem.errors import UnavailableError
from graphmem.store.beliefs import conclusions, history, perspectives, relations
from graphmem.store.beliefs.held import Pair
from graphmem.store.messages import code_links, handouts
from graphmem.store.messages.past_work import PastWork
from graphmem.store.messages.visibility import screen
from graphmem.store.search.neighbourhood import Neighbourhood, explore, grow
from graphmem.store.tenancy import peers

_PAUSE_SECONDS, _COUNTING_SECONDS = 60, 2
# Up to here any plan is quick, while each first node of a kind would have all queries planned anew.
_FEW_NODES = 2000


async def keep_plans_fresh(engine: Engine) -> None:
    await asyncio.gather(freeze_plans_while_small(engine.graph), _keep_warm(engine))


async def freeze_plans_while_small(graph: Graph, few: int = _FEW_NODES) -> None:
    Plans.are_frozen = True
    try:
        while True:
            with contextlib.suppress(UnavailableError):
                if await graph.size() > few:
                    return
            await asyncio.sleep(_COUNTING_SECONDS)
    finally:
        Plans.are_frozen = False


async def _keep_warm(engine: Engine) -> None:
    while True:
        with contextlib.suppress(UnavailableError):
            await warm_reads(engine)
        await asyncio.sleep(_PAUSE_SECONDS)


async def warm_reads(engine: Engine) -> None:
    graph, lens = engine.graph, Lens(new_workspace_uid(), "peer")
    subject = Subject(lens, "peer", BeliefSelection(10, most_frequent=True), with_card=True)
    await context(engine, lens, "session", 100, True, subject)
    await handouts.record(graph, lens.workspace, [], ["conclusion"])
    in_a_repo = replace(lens, venue=("repo=name",), project="name")
    await brief(engine, in_a_repo, 100)
    work = PastWork(graph, in_a_repo, "name")
    await work.failures()
    await work.calls("session", 1, 1)
    await work.messages("session", 1, 1)
    await code_links.named_in(graph, lens, "file.py")
    await relations.held(graph, lens, ["peer"])
    await graph.reading(lambda tx: code_links.with_symbols(tx, lens.workspace, ["id"]))
    await graph.reading(lambda tx: tx.names(asdict(lens), ["peer"]))
    await screen(graph, replace(lens, venue=("repo=name",)), ["message"])
    for order in ("not_embedded", "nearest"):
        await Pair(lens, "peer").rows(graph, order, 1, model="model", vector=[1.0])
    for name in ("size", "newest_not_embedded", "nearest_by_index"):
        await Pair(lens, "peer").from_index(graph, name, 1, model="model", vector=[1.0], breadth=1)
    anyones = SearchQuery("word", replace(lens, reader=None), None, "model", [1.0])
    in_context = SearchQuery("word", lens, ["peer"], "model", [1.0], without=SKIPPED_STAGES)
    for search_query in (in_context, replace(anyones, lens=lens), anyones):
        await graph.reading(partial(explore, search_query=search_query, entries=1))
    await graph.reading(lambda tx: grow(tx, anyones, Neighbourhood(), ["id"], ["id"]))
    for read in (history.of_sentences, history.contradictions, conclusions.sources):
        await read(graph, lens, ["id"])
    for order in ("newest", "most_frequent", "not_embedded", "nearest", "for_card"):
        of_a_scope = Pair(replace(lens, reader=None), "peer")
        await of_a_scope.rows(graph, order, 1, model="model", vector=[1.0])
    await _warm_the_explorer(graph, lens)


async def _warm_the_explorer(graph: Graph, lens: Lens) -> None:
    """What it reads to open a peer."""
    nowhere = Workspace("", lens.workspace, "", {}, {}, datetime.now(UTC))
    await perspectives.pairs(graph, lens)
    await relations.held(graph, lens)
    await perspectives.moments(graph, lens, "peer")
    pair = {"observer_id": "peer", "observed_id": "peer"}
    await conclusions.page(graph, nowhere, pair, Paging())
    await peers.page(graph, nowhere, None, Paging())
