"""What a worker does now and then besides jobs."""

from graphmem.db.graph import Graph
from graphmem.queue import jobs as queue
from graphmem.store.messages import review_lane
from graphmem.store.reports import traces
from graphmem.store.tenancy import receipts

_BATCH = 5000


async def tidy(graph: Graph) -> bool:
    """Say whether there is more to remove."""
    [jobs] = await graph.write("jobs.sweep", hours=queue.KEPT_HOURS, limit=_BATCH)
    [kept] = await graph.write("receipts.sweep", hours=receipts.KEPT_HOURS, limit=_BATCH)
    await graph.write("receipts.sweep_parked", seconds=receipts.PARKED_SECONDS)
    await graph.write("wipes.sweep", limit=_BATCH)
    [traced] = await graph.write("traces.sweep", hours=traces.KEPT_HOURS, limit=_BATCH)
    [held] = await graph.write("review.sweep", hours=review_lane.KEPT_HOURS, limit=_BATCH)
    return any(swept["removed"] == _BATCH for swept in (jobs, kept, traced, held))
