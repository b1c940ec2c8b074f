"""One capture path for a session, so that two integrations do not record it twice."""

from dataclasses import dataclass
from datetime import datetime

from graphmem.db.graph import Graph, Transaction
from graphmem.domain.tenancy import Workspace
from graphmem.errors import ConflictError
from graphmem.store.messages import sessions


@dataclass(frozen=True)
class CaptureClaim:
    """It goes stale so many `minutes` after its path's latest write."""

    path: str
    minutes: float


@dataclass(frozen=True)
class Holder:
    capture_path: str | None = None
    expires_at: datetime | None = None


async def holder(graph: Graph, workspace: Workspace, session: str) -> Holder:
    await sessions.get(graph, workspace, session)
    return await graph.reading(lambda tx: _holder(tx, workspace, session))


async def check(tx: Transaction, workspace: Workspace, session: str, claim: CaptureClaim) -> None:
    held = await _holder(tx, workspace, session)
    if held.capture_path not in (None, claim.path):
        raise ConflictError(
            f"The session {session!r} is captured by {held.capture_path!r}, so {claim.path!r} "
            f"would record it twice. The claim expires at {held.expires_at:%Y-%m-%dT%H:%M:%SZ} "
            "unless it writes again. DELETE the session's /claim to free it now."
        )


async def take(tx: Transaction, workspace: Workspace, session: str, claim: CaptureClaim) -> None:
    """The caller holds the session's lock."""
    await check(tx, workspace, session, claim)
    terms = {"path": claim.path, "seconds": claim.minutes * 60}
    await tx.run("capture.set_claim", workspace=workspace.uid, session=session, **terms)


async def release(graph: Graph, workspace: Workspace, session: str) -> None:
    async def work(tx: Transaction) -> None:
        await sessions.lock_existing(tx, workspace, session)
        await end(tx, workspace, session)

    await graph.writing(work)


async def _holder(tx: Transaction, workspace: Workspace, session: str) -> Holder:
    rows = await tx.run("capture.claim", workspace=workspace.uid, session=session)
    return Holder(**rows[0]) if rows else Holder()


async def end(tx: Transaction, workspace: Workspace, session: str) -> None:
    await tx.run("capture.release", workspace=workspace.uid, session=session)
