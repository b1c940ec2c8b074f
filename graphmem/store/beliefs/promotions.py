"""Giving a belief more reach than it was said with. Only a user does, and it is recorded."""

from typing import Any

from graphmem.db.graph import Graph, Row, Transaction
from graphmem.domain import rules, venues
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json
from graphmem.domain.venues import Venue
from graphmem.errors import ConflictError, InvalidInputError
from graphmem.store.beliefs import conclusions, settlement, subgraphs
from graphmem.store.tenancy import audit, ledger
from graphmem.store.tenancy.audit import Action
from graphmem.truth.subgraph import Node


async def widen(graph: Graph, workspace: Workspace, conclusion: str, venue: Venue) -> Conclusion:
    """For everyone who holds it. `venue` has some of the parts of its own, or none."""

    async def work(tx: Transaction) -> Conclusion:
        node, original = await _live(tx, workspace, conclusion)
        if original.attribution == "inferred":
            raise ConflictError("A dream's conclusion is as wide as its premises. Widen those.")
        if not set(venue) <= set(node.venue):
            own = venues.as_fields(node.venue) or "everywhere"
            raise InvalidInputError(
                f"venue: it can only lose levels. The conclusion holds in {own}."
            )
        changes = [_widened(it, venue) for it in (node, original)]
        lifted = list(venues.as_fields(set(node.venue) - set(venue)))
        found = await _changed(tx, workspace, conclusion, "widened", changes, lifted=sorted(lifted))
        if found.until and found.ended_because != "expired":
            raise ConflictError("A later belief holds there, and would end it. Reject that first.")
        return found

    return await graph.writing(work)


async def pin(graph: Graph, workspace: Workspace, conclusion: str, pinned: bool) -> Conclusion:
    """A pinned one never expires, and one that had holds again. A message can still end it."""

    async def work(tx: Transaction) -> Conclusion:
        node, _ = await _live(tx, workspace, conclusion, may_have_ended=not pinned)
        change = {"id": node.id, "pinned": pinned or None}
        return await _changed(
            tx, workspace, conclusion, "pinned" if pinned else "unpinned", [change]
        )

    return await graph.writing(work)


async def approve(
    graph: Graph, workspace: Workspace, conclusion: str, approved: bool
) -> Conclusion:
    async def work(tx: Transaction) -> Conclusion:
        node, _ = await _live(tx, workspace, conclusion, may_have_ended=not approved)
        if node.kind != "project_fact":
            raise ConflictError(f"Only a canon candidate is approved. Its kind is {node.kind}.")
        action: Action = "approved" if approved else "unapproved"
        change = {"id": node.id, "approved": approved or None}
        return await _changed(tx, workspace, conclusion, action, [change])

    return await graph.writing(work)


async def dismiss_suggestion(graph: Graph, workspace: Workspace, conclusion: str) -> Conclusion:
    async def work(tx: Transaction) -> Conclusion:
        node, _ = await _live(tx, workspace, conclusion, may_have_ended=True)
        change = {"id": node.id, "suggested": None, "stays_put": True}
        return await _changed(tx, workspace, conclusion, "rejected", [change], suggestion=True)

    return await graph.writing(work)


async def _live(
    tx: Transaction, workspace: Workspace, conclusion: str, may_have_ended: bool = False
) -> tuple[Node, Node]:
    """Its observation, and the original of that if it is an edit."""
    await ledger.lock(tx, workspace.uid)
    key = await conclusions.node_of(tx, workspace, conclusion)
    nodes = (await subgraphs.load(tx, workspace.uid, [key])).nodes
    belief = next(it for it in nodes[key].beliefs if it.id == conclusion)
    if belief.until and not may_have_ended:
        raise ConflictError(f"The conclusion has ended ({belief.ended_because}). Confirm it first.")
    return nodes[key], nodes[nodes[key].amends or key]


def _widened(node: Node, venue: Venue) -> Json:
    fields = venues.as_fields(venue)
    clock = (
        node.clock if "session" in fields else rules.clock(node.kind or "attribute", node.placed)
    )
    kept = {"id": node.id, "said_in": node.said_in or node.venue, "suggested": None, "clock": clock}
    changes = kept | venues.stored(venue) | {"carries": "repo" not in fields or None}
    return changes if "session" in fields else changes | {"ends_at": None}


async def _changed(
    tx: Transaction,
    workspace: Workspace,
    conclusion: str,
    action: Action,
    nodes: list[Json],
    **details: Any,
) -> Conclusion:
    await tx.run("observations.set", workspace=workspace.uid, nodes=nodes)
    await settlement.settle(tx, workspace.uid, [node["id"] for node in nodes])
    await audit.record(tx, workspace.uid, action, "conclusion", conclusion, **details)
    return await conclusions.as_it_stands(tx, workspace, conclusion)


async def suggest(graph: Graph, workspace: str, nodes: list[Json]) -> None:
    await graph.write("policy.suggest", workspace=workspace, nodes=nodes)


async def venues_in_use(graph: Graph, workspace: Workspace, limit: int) -> list[Row]:
    rows = await graph.read("policy.venues", workspace=workspace.uid, limit=limit)
    return [it | {"venue": venues.as_fields(it["venue"])} for it in rows]
