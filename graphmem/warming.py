"""Reading from a workspace that does not exist, so that Neo4j has planned the queries.

Planning them, at the start and again as the graph grows, takes longer than an agent waits for its
context.
"""

import asyncio
import contextlib
from dataclasses import replace

from graphmem.context.portrait import Subject
from graphmem.context.representation import Selection
from graphmem.context.session import context
from graphmem.engine import Engine
from graphmem.errors import UnavailableError
from graphmem.ids import new_workspace_uid
from graphmem.recall.neighbourhood import explore
from graphmem.recall.probe import Probe
from graphmem.records import Lens
from graphmem.store import handouts
from graphmem.store.beliefs import Pair

_PAUSE_SECONDS = 60


async def keep_plans_fresh(engine: Engine) -> None:
    while True:
        with contextlib.suppress(UnavailableError):
            await rehearse_reads(engine)
        await asyncio.sleep(_PAUSE_SECONDS)


async def rehearse_reads(engine: Engine) -> None:
    graph, lens = engine.graph, Lens(new_workspace_uid(), "peer")
    subject = Subject(lens, "peer", Selection(10, most_frequent=True), with_card=True)
    await context(engine, lens, "session", 100, True, subject)
    await handouts.record(graph, lens.workspace, [], ["conclusion"])
    for order in ("not_embedded", "nearest"):
        await Pair(lens, "peer").rows(graph, order, 1, model="model", vector=[1.0])
    await graph.reading(lambda tx: explore(tx, Probe("word", lens, None, "model", [1.0]), 1))
    for order in ("newest", "most_frequent", "not_embedded", "nearest", "for_card"):
        of_a_scope = Pair(replace(lens, reader=None), "peer")
        await of_a_scope.rows(graph, order, 1, model="model", vector=[1.0])
