"""What a peer lets be remembered of it. Taking that back erases what it covered."""

from functools import partial

from graphmem.db.graph import Graph, Transaction
from graphmem.db.metadata import decoded
from graphmem.domain.metadata_keys import OF_A_PEER, marked_consent, replaced
from graphmem.domain.rules import Consent
from graphmem.domain.tenancy import Peer, Workspace
from graphmem.domain.types import Json
from graphmem.queue import jobs
from graphmem.store.deletion import cascade
from graphmem.store.tenancy import audit, ledger, peers

_BACKSTOP_SECONDS = 30


async def give(graph: Graph, workspace: Workspace, peer: Peer, level: Consent) -> Peer:
    """Reads follow at once. The erasing is done before it returns, or else by a job."""
    whose = {"peer": peer.id, "uid": peer.uid}
    job = jobs.new("erase", workspace.uid, withdrawn_by=whose)

    async def work(tx: Transaction) -> list[Json]:
        await ledger.note_premises(tx, workspace.uid)
        await audit.record(tx, workspace.uid, "set_consent", "peer", peer.uid, consent=level)
        if level != "inferred":
            await jobs.add(tx, [job], _BACKSTOP_SECONDS)
        given = {"consent": level, "is_opt_in": workspace.rules.require_opt_in}
        return await tx.run("consent.set", workspace=workspace.uid, **given, **whose)

    rows = await graph.writing(work)
    if level != "inferred":
        await erase_uncovered(graph, workspace.uid, **whose)
        await graph.write("jobs.withdraw", id=job["id"])
    return Peer(**decoded(rows[0]["item"])) if rows else peer


async def save_peer(
    graph: Graph, workspace: Workspace, peer: str, metadata: Json | None, configuration: Json | None
) -> tuple[Peer, bool]:
    """`metadata.consent` counts when it changes. Clients send the same metadata again and again."""
    level = marked_consent(metadata or {})
    former = await peers.find(graph, workspace, peer) if metadata is not None else None
    if former:
        metadata = replaced(former.metadata, metadata or {}, OF_A_PEER)
    if level and former and marked_consent(former.metadata) != level:
        # First, so that a request that dies between the two takes effect when it is sent again.
        await give(graph, workspace, former, level)
    saved, created = await peers.save(graph, workspace, peer, metadata, configuration)
    return await give(graph, workspace, saved, level) if level and not former else saved, created


async def erase_uncovered(graph: Graph, workspace: str, peer: str, uid: str) -> None:
    place = {"workspace": workspace, "peer": peer, "uid": uid, "limit": cascade.BATCH}
    while await graph.writing(partial(_erase_some, place)):
        pass
    await cascade.drop_traces(graph, workspace)


async def _erase_some(place: Json, tx: Transaction) -> bool:
    await ledger.lock(tx, place["workspace"])
    if ids := [row["id"] for row in await tx.run("consent.uncovered", **place)]:
        await cascade.erase_observations(tx, place["workspace"], ids)
    else:
        await tx.run("consent.drop_the_rest", **place)
    return bool(ids)
