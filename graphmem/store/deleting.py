"""Deleting a session or a workspace: out of reach at once, and erased by a job."""

from graphmem.errors import ConflictError
from graphmem.jobs import queue
from graphmem.records import Workspace
from graphmem.store import audit, keys, sessions, tombstones
from graphmem.store.graph import Graph, Transaction

# For requests that looked the workspace up before the delete, and are still reading or writing.
_GRACE_SECONDS = 1


async def delete_session(
    graph: Graph, workspace: Workspace, session: str, spared_key: str | None = None
) -> None:
    async def work(tx: Transaction) -> None:
        locked = await sessions.lock_existing(tx, workspace, session)
        await audit.record(tx, workspace.uid, "forgot", "session", locked.uid)
        await tx.run("erasing.retire_session", workspace=workspace.uid, session=session)
        await keys.revoke_inside(tx, workspace, session, spared_key)
        await queue.add(tx, [queue.new("erase", workspace.uid, of=session)], _GRACE_SECONDS)

    await graph.writing(work)


async def delete_workspace(
    graph: Graph, workspace: Workspace, spared_key: str | None = None
) -> None:
    async def work(tx: Transaction) -> None:
        [row] = await tx.run("erasing.retire_workspace", workspace=workspace.uid)
        if row["active"]:
            raise ConflictError(
                f"The workspace {workspace.id!r} has active sessions ({row['active']}). "
                "Delete them first."
            )
        await keys.revoke_inside(tx, workspace, None, spared_key)
        await tombstones.add(tx, workspace.uid, "workspace", workspace.uid, by=spared_key)
        await queue.add(tx, [queue.new("erase", workspace.uid)], _GRACE_SECONDS)

    await graph.writing(work)
