"""Copying a session, whole or up to a message. Nothing is learned from the copy."""

from graphmem.db.graph import Graph, Transaction
from graphmem.domain.ids import fingerprint, new_id
from graphmem.domain.messages import Session
from graphmem.domain.tenancy import Workspace
from graphmem.errors import LimitError
from graphmem.queue import embeddings
from graphmem.store.messages import messages, sessions
from graphmem.store.tenancy import receipts

MAX_MESSAGES, MAX_CHARACTERS = 20_000, 50_000_000


def request_fingerprint(workspace: Workspace, session: str, cutoff: str | None) -> str:
    return fingerprint("clone", workspace.uid, session, cutoff)


async def clone(
    graph: Graph, workspace: Workspace, session: str, cutoff: str | None, key: str
) -> Session:
    """The copy, or the one that a request with this `key` already made."""
    everything = workspace.lens(private="all")
    end = await messages.get(graph, everything, session, cutoff) if cutoff else None
    request, name = request_fingerprint(workspace, session, cutoff), new_id()

    async def work(tx: Transaction) -> Session:
        original = await sessions.lock_existing(tx, workspace, session)
        receipt = f"{original.uid}/clone/{key}"
        if earlier := await receipts.claim(tx, workspace.uid, receipt, request, [name]):
            return await sessions.lock_existing(tx, workspace, earlier[0])
        return await _copy(tx, workspace, original, name, end.seq if end else original.last_seq)

    return await graph.writing(work)


async def _copy(
    tx: Transaction, workspace: Workspace, original: Session, name: str, last: int
) -> Session:
    if last > MAX_MESSAGES:
        raise LimitError(f"A clone may hold {MAX_MESSAGES:,} messages. Give an earlier message_id.")
    await sessions.lock(tx, workspace, name)
    place = {"workspace": workspace.uid, "session": original.id, "copy": name, "last": last}
    sizes = await tx.run("clones.sizes", **place)
    if sum(it["text"] + it["metadata"] for it in sizes) > MAX_CHARACTERS:
        raise LimitError(
            f"A clone may hold {MAX_CHARACTERS:,} characters. Give an earlier message_id."
        )
    await tx.run("clones.members", **place)
    ids = [new_id() for _ in range(last)]
    await tx.run("clones.messages", ids=ids, reason=messages.COPIED, **place)
    if lengths := {ids[it["seq"] - 1]: it["text"] for it in sizes}:
        await embeddings.add(tx, workspace.uid, name, lengths, is_backlog=False)
    return await sessions.update(tx, workspace, name, original.metadata, original.configuration)
