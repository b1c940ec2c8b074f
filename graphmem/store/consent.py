"""What a peer lets be remembered of it. Taking that back erases what it covered."""

from collections.abc import Iterable
from functools import partial

from graphmem.errors import ConflictError
from graphmem.jobs import queue
from graphmem.marks import marked_consent
from graphmem.policy.rules import Consent
from graphmem.records import Json, Lens, Peer, Workspace
from graphmem.store import audit, forgetting, ledger, peers
from graphmem.store.graph import Graph, Transaction
from graphmem.store.metadata import decoded

_BACKSTOP_SECONDS = 30


async def give(graph: Graph, workspace: Workspace, peer: Peer, level: Consent) -> Peer:
    """Reads follow at once. The erasing is done before it returns, or else by a job."""
    whose = {"peer": peer.id, "uid": peer.uid}
    job = queue.new("erase", workspace.uid, withdrawn_by=whose)

    async def work(tx: Transaction) -> list[Json]:
        await ledger.note_premises(tx, workspace.uid)
        await audit.record(tx, workspace.uid, "set_consent", "peer", peer.uid, consent=level)
        if level != "inferred":
            await queue.add(tx, [job], _BACKSTOP_SECONDS)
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
    former = await peers.find(graph, workspace, peer) if level else None
    if level and former and marked_consent(former.metadata) != level:
        # First, so that a request that dies between the two takes effect when it is sent again.
        await give(graph, workspace, former, level)
    saved, created = await peers.save(graph, workspace, peer, metadata, configuration)
    return await give(graph, workspace, saved, level) if level and not former else saved, created


async def erase_uncovered(graph: Graph, workspace: str, peer: str, uid: str) -> None:
    place = {"workspace": workspace, "peer": peer, "uid": uid, "limit": forgetting.BATCH}
    while await graph.writing(partial(_erase_some, place)):
        pass
    await forgetting.drop_traces(graph, workspace)


async def require(tx: Transaction, workspace: Workspace, ids: Iterable[str]) -> None:
    """Before something is written about them. This takes the ledger's lock."""
    await ledger.lock(tx, workspace.uid)
    wanted = {"peers": sorted(set(ids)), "consent": workspace.rules.usual_consent}
    if rows := await tx.run("consent.unwilling", workspace=workspace.uid, **wanted):
        raise ConflictError(f"The peer {rows[0]['id']!r} has not consented to being remembered.")


async def _erase_some(place: Json, tx: Transaction) -> bool:
    await ledger.lock(tx, place["workspace"])
    if ids := [row["id"] for row in await tx.run("consent.uncovered", **place)]:
        await forgetting.erase_observations(tx, place["workspace"], ids)
    else:
        await tx.run("consent.drop_the_rest", **place)
    return bool(ids)


async def refusing(graph: Graph, lens: Lens, among: set[str]) -> list[str]:
    """Those of whom nothing may be remembered."""
    wanted = {"workspace": lens.workspace, "consent": lens.consent, "peers": sorted(among)}
    return [row["id"] for row in await graph.read("consent.unwilling", **wanted)] if among else []
