"""What a worker does now and then besides jobs."""

from functools import partial

from graphmem.jobs import indexing, queue
from graphmem.store import holding, receipts, traces
from graphmem.store.graph import Graph, Transaction

_BATCH = 5000


async def tidy(graph: Graph, embedding_model: str | None) -> bool:
    """Say whether there is more to remove."""
    if embedding_model:
        await graph.writing(partial(adopt, embedding_model))
    [jobs] = await graph.write("jobs.sweep", hours=queue.KEPT_HOURS, limit=_BATCH)
    [kept] = await graph.write("receipts.sweep", hours=receipts.KEPT_HOURS, limit=_BATCH)
    await graph.write("receipts.sweep_parked", seconds=receipts.PARKED_SECONDS)
    await graph.write("remains.sweep", limit=_BATCH)
    [traced] = await graph.write("traces.sweep", hours=traces.KEPT_HOURS, limit=_BATCH)
    [held] = await graph.write("holding.sweep", hours=holding.KEPT_HOURS, limit=_BATCH)
    return any(swept["removed"] == _BATCH for swept in (jobs, kept, traced, held))


async def adopt(embedding_model: str, tx: Transaction) -> None:
    """Make it the graph's model. If that is a change, every workspace is indexed again."""
    rows = await tx.run("vectors.adopt_model", model=embedding_model, layout=indexing.LAYOUT)
    await queue.add(tx, [queue.new("reembed", row["workspace"]) for row in rows])
