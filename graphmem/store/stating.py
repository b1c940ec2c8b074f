"""Conclusions that a client states outright. No message is behind them."""

from dataclasses import asdict

from graphmem import configuration, marks
from graphmem.context.labels import card_fields
from graphmem.ids import fingerprint, new_id
from graphmem.jobs import queue
from graphmem.records import Conclusion, Json, NewConclusion, Session, Workspace
from graphmem.store import ledger, peers, receipts, sessions
from graphmem.store.graph import Graph, Transaction


def batch_fingerprint(workspace: Workspace, batch: list[NewConclusion]) -> str:
    return fingerprint(workspace.uid, [asdict(new) for new in batch])


async def state(
    graph: Graph, workspace: Workspace, batch: list[NewConclusion], key: str
) -> list[Conclusion]:
    """Store `batch`, unless a request with this `key` already did."""
    await peers.require_all(
        graph, workspace, (p for new in batch for p in (new.observer, new.observed))
    )
    request, ids = batch_fingerprint(workspace, batch), [new_id() for _ in batch]

    async def work(tx: Transaction) -> list[Conclusion]:
        named = sorted({new.session for new in batch if new.session})
        held = {name: await sessions.lock_existing(tx, workspace, name) for name in named}
        earlier = await receipts.claim(tx, workspace.uid, f"conclusions/{key}", request, ids)
        if not earlier:
            stated: list[Json] = [
                {"id": belief} | _stored(new, held.get(new.session or ""), workspace)
                for belief, new in zip(ids, batch, strict=True)
            ]
            await tx.run("conclusions.state", workspace=workspace.uid, stated=stated)
            await ledger.note_premises(tx, workspace.uid)
            nodes = [item["fields"]["id"] for item in stated]
            await queue.add(tx, [queue.new("embed", workspace.uid, observations=nodes)])
        rows = await tx.run("conclusions.get_all", ids=earlier or ids, **asdict(workspace.lens()))
        return [Conclusion(**row["item"]) for row in rows]

    return await graph.writing(work)


def _stored(new: NewConclusion, session: Session | None, workspace: Workspace) -> Json:
    layers = session.configuration if session else {}, workspace.configuration
    fields = {
        "id": new_id(),
        "content": new.content,
        "about": new.observed,
        "stated_by": new.observer,
        "session": new.session,
        "project": marks.project_of(session.metadata) if session else None,
    }
    carded = configuration.resolve("peer_card", "create", True, *layers)
    return {
        "fields": fields | card_fields(new.content, "stated"),
        "off_card": None if carded else True,
    }
