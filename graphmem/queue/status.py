"""How far the queue of a workspace has come."""

import asyncio
import time
from collections import Counter

from graphmem.db.graph import Graph, Row
from graphmem.domain.jobs import FailedJob, JobCounts, QueueStatus
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json

MAX_FAILURES_LISTED = 1000
_POLL_SECONDS, _PACE_MINUTES = 0.2, 5
# Honcho's clients expect these kinds alone, so the others show only when they have failed.
_COUNTED = ("derive", "summarise", "dream")


async def status(
    graph: Graph,
    workspace: Workspace,
    observer: str | None = None,
    sender: str | None = None,
    session: str | None = None,
) -> QueueStatus:
    """A job counts if it matches either of `observer` and `sender`."""
    rows = await graph.read(
        "jobs.counts", workspace=workspace.uid, observer=observer, sender=sender, session=session
    )
    # A receiver that is down must not keep clients waiting for their memory.
    rows = [row for row in rows if row["kind"] != "deliver"]
    counted = [row for row in rows if row["kind"] in _COUNTED or row["state"] == "failed"]
    by_session: dict[str, list[Row]] = {}
    for row in counted:
        by_session.setdefault(row["session"], []).append(row)
    return QueueStatus(
        counts=_counts(counted),
        sessions={name: _counts(its) for name, its in by_session.items() if name},
        drained=all(row["state"] in ("done", "failed") for row in rows),
    )


async def wait(graph: Graph, workspace: Workspace, timeout: float) -> QueueStatus:
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline and await graph.read(
        "jobs.unfinished", workspace=workspace.uid
    ):
        await asyncio.sleep(min(_POLL_SECONDS, deadline - time.monotonic()))
    return await status(graph, workspace)


async def failures(graph: Graph, workspace: Workspace) -> list[FailedJob]:
    rows = await graph.read("jobs.failures", workspace=workspace.uid, limit=MAX_FAILURES_LISTED)
    return [FailedJob(**row["item"]) for row in rows]


async def totals(graph: Graph) -> dict[tuple[str, str], int]:
    """The jobs of the whole server, by kind and state."""
    return {(row["kind"], row["state"]): row["jobs"] for row in await graph.read("jobs.totals")}


async def backlog(graph: Graph) -> list[Json]:
    """The whole server's unfinished jobs by kind, with the time that they take at its pace."""
    rows = await graph.read("jobs.pace", minutes=_PACE_MINUTES)
    pace = {it["kind"]: it["seconds"] / it["work"] for it in rows if it["jobs"] > 1}
    return [
        {
            "kind": it["kind"],
            "jobs": it["jobs"],
            "seconds_left": round(it["work"] * pace[it["kind"]]) if it["kind"] in pace else None,
        }
        for it in await graph.read("jobs.left")
    ]


def _counts(rows: list[Row]) -> JobCounts:
    jobs: Counter[str] = Counter()
    for row in rows:
        jobs[row["state"]] += row["jobs"]
    return JobCounts(jobs["pending"], jobs["running"], jobs["done"], jobs["failed"])
