"""Rolling a batch back, with all that was derived from it. It can stop anywhere and run again."""

from functools import partial

from graphmem.importing import batches
from graphmem.jobs import queue
from graphmem.records import Forgotten, Json, Workspace
from graphmem.store import audit, forgetting, reach
from graphmem.store.graph import Graph, Transaction
from graphmem.truth.web import Loss

_ALL = 2**31 - 1


async def request(graph: Graph, workspace: Workspace, batch: str, dry_run: bool) -> Forgotten:
    """A job does it. The counts leave out the sessions and peers that it empties."""
    await batches.get(graph, workspace, batch)
    place = {"workspace": workspace.uid, "batch": batch}

    async def count(tx: Transaction) -> Forgotten:
        [its] = await tx.run("imports.contents", limit=_ALL, **place)
        loss = Loss(frozenset(its["messages"]), frozenset(its["nodes"]))
        return (await reach.of(tx, workspace.uid, loss)).counts

    async def promise(tx: Transaction) -> None:
        await tx.run("imports.set_state", state="rolling_back", **place)
        await queue.add_unless_waiting(tx, queue.new("erase", workspace.uid, batch=batch))
        await audit.record(tx, workspace.uid, "forgot", "import", batch)

    counted = await graph.reading(count)
    if not dry_run:
        await graph.writing(promise)
    return counted


async def roll_back(graph: Graph, workspace: str, batch: str) -> None:
    place = {"workspace": workspace, "batch": batch, "limit": forgetting.BATCH}
    while await graph.writing(partial(_erase_some, place)):
        pass
    while (await graph.write("imports.drop_empty_sessions", **place))[0]["removed"]:
        pass
    for idle in await graph.read("imports.idle_peers", **place):
        await forgetting.erase_peer(graph, workspace, **idle)
    await forgetting.drop_traces(graph, workspace)
    await graph.write("imports.end_rollback", **place)


async def _erase_some(place: Json, tx: Transaction) -> bool:
    # A second job for one rollback must not take what was imported anew after the first.
    if not await tx.run("imports.hold_rollback", **place):
        return False
    [its] = await tx.run("imports.contents", **place)
    if its["messages"]:
        await forgetting.erase_messages(tx, place["workspace"], its["messages"])
    if its["nodes"]:
        await forgetting.erase_observations(tx, place["workspace"], its["nodes"])
    await tx.run("imports.drop_origins", keys=its["keys"], **place)
    return bool(its["keys"])
