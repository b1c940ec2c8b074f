"""Letting the writes of an untrusted key in, or turning them away."""

from itertools import groupby

from graphmem.errors import NotFoundError
from graphmem.records import NewConclusion, NewMessage, Workspace
from graphmem.store import appending, audit, holding, sessions, stating, tombstones
from graphmem.store.graph import Graph, Transaction
from graphmem.store.holding import Held


async def approve(graph: Graph, workspace: Workspace, ids: list[str]) -> int:
    """Each is written now, with the id that it was given. A message keeps its time."""

    async def work(tx: Transaction) -> int:
        taken = await _taken(tx, workspace, ids)
        for session, run in groupby(taken, key=lambda held: held.session):
            held = list(run)
            if said := {it.id: it.write for it in held if isinstance(it.write, NewMessage)}:
                locked = await sessions.lock_existing(tx, workspace, str(session))
                await appending.append(tx, workspace, locked, said)
            if stated := {it.id: it.write for it in held if isinstance(it.write, NewConclusion)}:
                await stating.add(tx, workspace, stated)
        for it in taken:
            await tx.run("holding.drop", workspace=workspace.uid, id=it.id)
            await audit.record(tx, workspace.uid, "approved", it.type, it.id, written_by=it.key_id)
        return len(taken)

    return await graph.writing(work)


async def reject(graph: Graph, workspace: Workspace, ids: list[str]) -> int:
    """Their text is deleted."""

    async def work(tx: Transaction) -> int:
        taken = await _taken(tx, workspace, ids)
        reason = "It was rejected in review."
        await tx.run("holding.reject", workspace=workspace.uid, ids=ids, reason=reason)
        for it in taken:
            await audit.record(tx, workspace.uid, "rejected", it.type, it.id, written_by=it.key_id)
            await tombstones.add(tx, workspace.uid, it.type, it.id)
        return len(taken)

    return await graph.writing(work)


async def _taken(tx: Transaction, workspace: Workspace, ids: list[str]) -> list[Held]:
    rows = await tx.run("holding.take", workspace=workspace.uid, ids=sorted(set(ids)))
    taken = [holding.as_held(**row["item"]) for row in rows]
    if missing := set(ids) - {it.id for it in taken}:
        raise NotFoundError(f"No write {min(missing)!r} waits for review. Nothing was changed.")
    return taken
