"""How much a deletion would take with it. Nothing here writes."""

from collections.abc import Iterable
from dataclasses import replace

from graphmem.records import Forgotten, Workspace
from graphmem.store import sessions, settling, summaries
from graphmem.store.graph import Graph, Transaction
from graphmem.truth.web import Loss

_ALL = 2**31 - 1


async def of(tx: Transaction, workspace: str, loss: Loss, held: Iterable[str] = ()) -> Forgotten:
    """`held` are the observations that the peer of `loss` believes."""
    place = {"workspace": workspace, "ids": sorted(loss.messages)}
    learned = [row["id"] for row in await tx.run("forgetting.learned_from", **place)]
    change = await settling.foresee(tx, workspace, [*learned, *loss.nodes, *held], loss)
    gone = [node.id for node in change.gone]
    [counted] = await tx.run("forgetting.count", nodes=gone, peer=loss.peer, **place)
    return Forgotten(
        messages=len(loss.messages),
        observations=len(gone),
        conclusions=len(change.lost),
        restored_conclusions=change.restored,
        summary_lines=await summaries.count_lines(tx, workspace, loss.messages, change.unworded),
        **counted,
    )


async def of_peer(tx: Transaction, workspace: str, peer: str, uid: str) -> Forgotten:
    rows = await tx.run("forgetting.of_peer", workspace=workspace, peer=peer, uid=uid, limit=_ALL)
    if not rows:
        return Forgotten()
    [its] = rows
    loss = Loss(frozenset(its["messages"]), frozenset(its["nodes"]), peer=peer)
    return replace(await of(tx, workspace, loss, its["held"]), peers=1, cards=its["cards"])


async def of_session(graph: Graph, workspace: Workspace, session: str) -> Forgotten:
    await sessions.get(graph, workspace, session)

    async def work(tx: Transaction) -> Forgotten:
        [its] = await tx.run("forgetting.of_session", workspace=workspace.uid, session=session)
        loss = Loss(frozenset(its["messages"]), frozenset(its["nodes"]))
        return replace(await of(tx, workspace.uid, loss), sessions=1)

    return await graph.reading(work)


async def of_workspace(graph: Graph, workspace: Workspace) -> Forgotten:
    [counted] = await graph.read("forgetting.count_workspace", workspace=workspace.uid)
    return Forgotten(**counted)
