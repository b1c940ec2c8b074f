"""How much a deletion would take with it. Nothing here writes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from graphmem.db.graph import Graph, Transaction
from graphmem.domain.deletions import Forgotten
from graphmem.domain.lens import Lens
from graphmem.domain.tenancy import Workspace
from graphmem.store.beliefs import settlement
from graphmem.store.beliefs.settlement import BeliefChange
from graphmem.store.messages import messages, sessions, summaries, tool_calls
from graphmem.truth.subgraph import Loss

_ALL = 2**31 - 1


@dataclass(frozen=True)
class Impact:
    counts: Forgotten
    loss: Loss
    change: BeliefChange

    def besides(self, **counts: int) -> Self:
        return replace(self, counts=replace(self.counts, **counts))


async def of(tx: Transaction, workspace: str, loss: Loss, held: Iterable[str] = ()) -> Impact:
    """`held` are the observations that the peer of `loss` believes."""
    place = {"workspace": workspace, "ids": sorted(loss.messages)}
    learned = [row["id"] for row in await tx.run("deletion.learned_from", **place)]
    change = await settlement.foresee(tx, workspace, [*learned, *loss.nodes, *held], loss)
    gone = [node.id for node in change.gone]
    [counted] = await tx.run(
        "deletion.count", nodes=gone, beliefs=change.unsaid, peer=loss.peer, **place
    )
    counts = Forgotten(
        messages=len(loss.messages),
        observations=len(gone),
        conclusions=len(change.lost),
        restored_conclusions=sum(len(observers) for _, observers in change.restored),
        summary_lines=await summaries.count_lines(tx, workspace, loss.messages, change.unworded),
        **counted,
    )
    return Impact(counts, loss, change)


async def of_message(graph: Graph, lens: Lens, session: str, message: str) -> Impact:
    await messages.get(graph, lens, session, message)
    loss = Loss(frozenset(await messages.with_copies(graph, lens.workspace, message)))
    return await graph.reading(lambda tx: of(tx, lens.workspace, loss))


async def of_peer(tx: Transaction, workspace: str, peer: str, uid: str) -> Impact:
    rows = await tx.run("deletion.of_peer", workspace=workspace, peer=peer, uid=uid, limit=_ALL)
    if not rows:
        return await of(tx, workspace, Loss())
    [its] = rows
    loss = Loss(frozenset(its["messages"]), frozenset(its["nodes"]), peer=peer)
    calls = len(await tool_calls.of_peer(tx, workspace, peer))
    found = await of(tx, workspace, loss, its["held"])
    return found.besides(peers=1, cards=its["cards"], events=calls)


async def of_session(graph: Graph, workspace: Workspace, session: str) -> Impact:
    await sessions.get(graph, workspace, session)

    async def work(tx: Transaction) -> Impact:
        [its] = await tx.run("deletion.of_session", workspace=workspace.uid, session=session)
        loss = Loss(frozenset(its["messages"]), frozenset(its["nodes"]))
        calls = len(await tool_calls.of_session(tx, workspace.uid, session))
        return (await of(tx, workspace.uid, loss)).besides(sessions=1, events=calls)

    return await graph.reading(work)


async def of_workspace(graph: Graph, workspace: Workspace) -> Forgotten:
    [counted] = await graph.read("deletion.count_workspace", workspace=workspace.uid)
    return Forgotten(**counted)
