"""Reading from a workspace that does not exist, so that Neo4j has planned the queries.

Planning them takes a new Neo4j longer than an agent waits for its first context.
"""

from graphmem.context.portrait import Subject
from graphmem.context.representation import Selection
from graphmem.context.session import context
from graphmem.engine import Engine
from graphmem.ids import new_workspace_uid
from graphmem.recall.entry_points import Probe
from graphmem.recall.neighbourhood import explore
from graphmem.records import Lens
from graphmem.store import handouts
from graphmem.store.beliefs import Pair


async def rehearse_reads(engine: Engine) -> None:
    graph, lens = engine.graph, Lens(new_workspace_uid(), "peer")
    subject = Subject(lens, "peer", Selection(10, most_frequent=True), with_card=True)
    await context(engine, lens, "session", 100, True, subject)
    await handouts.record(graph, lens.workspace, [], ["conclusion"])
    for order in ("not_embedded", "nearest"):
        await Pair(lens, "peer").rows(graph, order, 1, model="model", vector=[1.0])
    await graph.reading(lambda tx: explore(tx, Probe("word", lens, None, "model", [1.0]), 1))
