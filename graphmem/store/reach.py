"""How much a deletion would take with it. Nothing here writes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from graphmem.records import Forgotten, Lens, Workspace
from graphmem.store import events, messages, sessions, settling, summaries
from graphmem.store.graph import Graph, Transaction
from graphmem.store.settling import Change
from graphmem.truth.web import Loss

_ALL = 2**31 - 1


@dataclass(frozen=True)
class Prospect:
    counts: Forgotten
    loss: Loss
    change: Change

    def besides(self, **counts: int) -> Self:
        return replace(self, counts=replace(self.counts, **counts))


async def of(tx: Transaction, workspace: str, loss: Loss, held: Iterable[str] = ()) -> Prospect:
    """`held` are the observations that the peer of `loss` believes."""
    place = {"workspace": workspace, "ids": sorted(loss.messages)}
    learned = [row["id"] for row in await tx.run("forgetting.learned_from", **place)]
    change = await settling.foresee(tx, workspace, [*learned, *loss.nodes, *held], loss)
    gone = [node.id for node in change.gone]
    [counted] = await tx.run(
        "forgetting.count", nodes=gone, beliefs=change.unsaid, peer=loss.peer, **place
    )
    counts = Forgotten(
        messages=len(loss.messages),
        observations=len(gone),
        conclusions=len(change.lost),
        restored_conclusions=sum(len(observers) for _, observers in change.restored),
        summary_lines=await summaries.count_lines(tx, workspace, loss.messages, change.unworded),
        **counted,
    )
    return Prospect(counts, loss, change)


async def of_message(graph: Graph, lens: Lens, session: str, message: str) -> Prospect:
    await messages.get(graph, lens, session, message)
    loss = Loss(frozenset(await messages.with_copies(graph, lens.workspace, message)))
    return await graph.reading(lambda tx: of(tx, lens.workspace, loss))


async def of_peer(tx: Transaction, workspace: str, peer: str, uid: str) -> Prospect:
    rows = await tx.run("forgetting.of_peer", workspace=workspace, peer=peer, uid=uid, limit=_ALL)
    if not rows:
        return await of(tx, workspace, Loss())
    [its] = rows
    loss = Loss(frozenset(its["messages"]), frozenset(its["nodes"]), peer=peer)
    calls = len(await events.of_peer(tx, workspace, peer))
    found = await of(tx, workspace, loss, its["held"])
    return found.besides(peers=1, cards=its["cards"], events=calls)


async def of_session(graph: Graph, workspace: Workspace, session: str) -> Prospect:
    await sessions.get(graph, workspace, session)

    async def work(tx: Transaction) -> Prospect:
        [its] = await tx.run("forgetting.of_session", workspace=workspace.uid, session=session)
        loss = Loss(frozenset(its["messages"]), frozenset(its["nodes"]))
        calls = len(await events.of_session(tx, workspace.uid, session))
        return (await of(tx, workspace.uid, loss)).besides(sessions=1, events=calls)

    return await graph.reading(work)


async def of_workspace(graph: Graph, workspace: Workspace) -> Forgotten:
    [counted] = await graph.read("forgetting.count_workspace", workspace=workspace.uid)
    return Forgotten(**counted)
