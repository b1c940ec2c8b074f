"""Removing a message or a peer, with all that rested only on it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from graphmem.db.graph import Graph, Transaction
from graphmem.domain.deletions import Forgotten
from graphmem.domain.lens import Lens
from graphmem.domain.tenancy import Workspace
from graphmem.queue import jobs
from graphmem.store.beliefs import settlement
from graphmem.store.deletion import impact
from graphmem.store.messages import entities, review_lane, summaries, tool_calls
from graphmem.store.tenancy import audit, keys, ledger, peers, tombstones
from graphmem.truth.subgraph import Loss

BATCH = 200
# The request erases a peer itself. The job is for a request that does not live to finish.
_BACKSTOP_SECONDS = 30


async def forget_message(
    graph: Graph, lens: Lens, session: str, message: str, dry_run: bool = False
) -> Forgotten:
    is_held = await review_lane.outcome(graph, lens, session, message)
    found = None if is_held else await impact.of_message(graph, lens, session, message)
    counted = found.counts if found else Forgotten(messages=1)

    async def work(ids: list[str], tx: Transaction) -> list[str]:
        await tx.run("review.drop", workspace=lens.workspace, id=message)
        gone = {"conclusions": counted.conclusions}
        await audit.record(tx, lens.workspace, "forgot", "message", message, **gone)
        return await erase_messages(tx, lens.workspace, ids)

    if not dry_run:
        ids = await graph.writing(
            partial(work, sorted(found.loss.messages) if found else [message])
        )
        # Once more, for an answer that was recorded while this was under way.
        await graph.write("traces.drop_those_that_read", workspace=lens.workspace, ids=ids)
    return counted


async def forget_peer(
    graph: Graph, workspace: Workspace, peer: str, dry_run: bool = False
) -> Forgotten:
    uid = (await peers.get(graph, workspace, peer)).uid
    count = partial(impact.of_peer, workspace=workspace.uid, peer=peer, uid=uid)
    if dry_run:
        return (await graph.reading(count)).counts
    job = jobs.new("erase", workspace.uid, peer=peer, uid=uid)

    async def promise(tx: Transaction) -> None:
        await keys.revoke_of_peer(tx, workspace, peer)
        await jobs.add(tx, [job], _BACKSTOP_SECONDS)
        await audit.record(tx, workspace.uid, "forgot", "peer", uid)

    # First, since the count reads all of the peer at once and the erasing does not.
    await graph.writing(promise)
    counted = (await graph.reading(count)).counts
    await erase_peer(graph, workspace.uid, peer, uid)
    await graph.write("jobs.withdraw", id=job["id"])
    return replace(counted, peers=1)


async def erase_messages(
    tx: Transaction, workspace: str, ids: Sequence[str], mend: bool = True
) -> list[str]:
    """Returns their ids, with those of the beliefs that lose words by it.

    Unless their whole session is going, `mend` joins the turns on either side of them.
    """
    place = {"workspace": workspace, "ids": list(ids)}
    gaps = await tx.run("deletion.lock_sessions", **place) if mend else []
    await tx.run("deletion.drop_jobs", **place)
    await _begin(tx, workspace)
    learned = [row["id"] for row in await tx.run("deletion.learned_from", **place)]
    await summaries.drop_lines(tx, workspace, messages=ids)
    change = await settlement.settle(tx, workspace, learned, Loss(messages=frozenset(ids)))
    touched = [*ids, *change.unsaid]
    await tx.run("traces.drop_those_that_read", workspace=workspace, ids=touched)
    mentioned = await tx.run("deletion.drop_messages", **place)
    await tx.run("imports.unplace", **place)
    await entities.drop_unmentioned(
        tx, workspace, (e for row in mentioned for e in row["entities"])
    )
    if gaps:
        await tx.run("deletion.close_gaps", workspace=workspace, gaps=gaps)
    return touched


async def erase_observations(tx: Transaction, workspace: str, ids: Sequence[str]) -> None:
    await _begin(tx, workspace)
    change = await settlement.settle(tx, workspace, ids, Loss(nodes=frozenset(ids)))
    await tx.run("traces.drop_those_that_read", workspace=workspace, ids=change.unsaid)


async def erase_peer(graph: Graph, workspace: str, peer: str, uid: str) -> None:
    """It can stop anywhere and run again. A new peer of the same id has another `uid`."""
    while await graph.writing(partial(_erase_some_of_peer, workspace, peer, uid)):
        pass
    await drop_traces(graph, workspace)


async def drop_traces(graph: Graph, workspace: str) -> None:
    """Once more after a commit, for an answer that was recorded while it was under way."""
    await graph.write("deletion.drop_traces", workspace=workspace)


async def _begin(tx: Transaction, workspace: str) -> None:
    await ledger.lock(tx, workspace)
    await ledger.note_deletion(tx, workspace)
    await tombstones.note_remains(tx)


async def _erase_some_of_peer(workspace: str, peer: str, uid: str, tx: Transaction) -> bool:
    place = {"workspace": workspace, "peer": peer, "uid": uid, "limit": BATCH}
    await _begin(tx, workspace)
    await tx.run("deletion.lock_peer", **place)
    rows = await tx.run("deletion.of_peer", **place)
    if not rows:
        return False
    [left] = rows
    if left["messages"]:
        await erase_messages(tx, workspace, left["messages"])
    elif left["nodes"]:
        await erase_observations(tx, workspace, left["nodes"])
    elif calls := await tool_calls.of_peer(tx, workspace, peer):
        await tool_calls.erase(tx, workspace, calls[:BATCH])
    elif left["held"]:
        await settlement.settle(tx, workspace, left["held"], Loss(peer=peer))
    elif not (await tx.run("deletion.unname_observer", **place))[0]["changed"]:
        await tx.run("review.drop_of_peer", **place)
        named = await tx.run("deletion.drop_peer", **place)
        await entities.drop_unmentioned(tx, workspace, (row["id"] for row in named))
        return False
    return True
