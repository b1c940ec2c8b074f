"""Rolling a batch back, with all that was derived from it. It can stop anywhere and run again."""

from functools import partial

from graphmem.db.graph import Graph, Transaction
from graphmem.domain.deletions import Forgotten
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json
from graphmem.queue import jobs
from graphmem.store.beliefs import settlement
from graphmem.store.deletion import cascade, impact
from graphmem.store.messages import entities
from graphmem.store.tenancy import audit, ledger
from graphmem.store.transfer import import_batches
from graphmem.truth.subgraph import Loss

_ALL = 2**31 - 1


async def request(graph: Graph, workspace: Workspace, batch: str, dry_run: bool) -> Forgotten:
    """A job does it. The counts leave out the sessions and peers that it empties."""
    await import_batches.get(graph, workspace, batch)
    place = {"workspace": workspace.uid, "batch": batch}

    async def count(tx: Transaction) -> Forgotten:
        [its] = await tx.run("imports.contents", limit=_ALL, **place)
        loss = Loss(frozenset(its["messages"]), frozenset(its["nodes"]))
        return (await impact.of(tx, workspace.uid, loss)).counts

    async def promise(tx: Transaction) -> None:
        await tx.run("imports.set_state", state="rolling_back", **place)
        await jobs.add_unless_waiting(tx, jobs.new("erase", workspace.uid, batch=batch))
        await audit.record(tx, workspace.uid, "forgot", "import", batch)

    counted = await graph.reading(count)
    if not dry_run:
        await graph.writing(promise)
    return counted


async def roll_back(graph: Graph, workspace: str, batch: str) -> None:
    place: Json = {"workspace": workspace, "batch": batch, "limit": cascade.BATCH}
    while await graph.writing(partial(_erase_some, place)):
        pass
    await graph.write("imports.drop_idle_stays", **place)
    place |= (await graph.read("imports.keyed", **place))[0]
    while (await graph.write("imports.drop_empty_sessions", **place))[0]["removed"]:
        pass
    while await graph.writing(partial(_drop_idle_peers, place)):
        pass
    await cascade.drop_traces(graph, workspace)
    await graph.write("imports.end_rollback", **place)


async def _erase_some(place: Json, tx: Transaction) -> bool:
    # A second job for one rollback must not take what was imported anew after the first.
    if not await tx.run("imports.hold_rollback", **place):
        return False
    [its] = await tx.run("imports.contents", **place)
    if its["messages"]:
        await cascade.erase_messages(tx, place["workspace"], its["messages"])
    if its["nodes"]:
        # Another import's facts go with these premises, and must be free to come again.
        loss = Loss(nodes=frozenset(its["nodes"]))
        change = await settlement.foresee(tx, place["workspace"], its["nodes"], loss)
        await tx.run("imports.drop_origins_of", ids=[it.id for it in change.lost], **place)
        await cascade.erase_observations(tx, place["workspace"], its["nodes"])
    await tx.run("imports.drop_origins", keys=its["keys"], **place)
    return bool(its["keys"])


async def _drop_idle_peers(place: Json, tx: Transaction) -> bool:
    await ledger.lock(tx, place["workspace"])
    idle = await tx.run("imports.idle_peers", **place)
    for row in idle:
        named = await tx.run("deletion.drop_peer", peer=row["peer"], **place)
        await entities.drop_unmentioned(tx, place["workspace"], (it["id"] for it in named))
    return bool(idle)
