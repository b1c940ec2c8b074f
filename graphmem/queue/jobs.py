"""The durable queue. A job is added in the transaction of its cause and leased to one worker."""

import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Self

from graphmem.db.graph import Graph, Transaction
from graphmem.domain.ids import new_id
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json

Kind = Literal[
    "derive",
    "revise",
    "embed",
    "reembed",
    "summarise",
    "dream",
    "erase",
    "deliver",
    "link",
    "distil",
]
Result = Callable[[Transaction], Awaitable[None]]

KEPT_HOURS = 24
_LOOKED_AT = 300
# A summary is better for the observations of its messages, but does not wait out a long backlog.
SUMMARY_PATIENCE_SECONDS = 300
_BACKLOG_PATIENCE_SECONDS = 30 * 24 * 3600
# As a delay, it puts a job behind all others of its kind. See `in_backlog` in jobs.cypher.
BACKLOG = 2e9


@dataclass(frozen=True)
class Job:
    """`token` is this worker's proof of the lease. `sender` is the peer that the work is about."""

    id: str
    kind: Kind
    workspace: str
    session: str | None
    messages: list[str]
    attempts: int
    token: str
    details: Json
    sender: str | None = None

    @classmethod
    def of(cls, stored: Json) -> Self:
        return cls(**stored | {"details": json.loads(stored["details"] or "{}")})


def new(
    kind: Kind,
    workspace: str,
    session: str | None = None,
    messages: Sequence[str] = (),
    **details: Any,
) -> Json:
    place = {"workspace": workspace, "session": session, "messages": list(messages)}
    return {"id": new_id(), "kind": kind, "details": json.dumps(details)} | place


async def add(tx: Transaction, jobs: list[Json], delay_seconds: float = 0) -> None:
    if jobs:
        await tx.run("jobs.add", jobs=jobs, delay=delay_seconds * 1000)


async def add_unless_waiting(tx: Transaction, job: Json, delay_seconds: float = 0) -> None:
    """For a job that reads all there is when it starts. The one that waits is held until then."""
    same = {name: job[name] for name in ("kind", "workspace", "details")}
    if not await tx.run("jobs.is_waiting", **same):
        await add(tx, [job], delay_seconds)


async def add_after_derivation(tx: Transaction, jobs: list[Json], is_backlog: bool = False) -> None:
    if jobs:
        await add(tx, jobs, BACKLOG * is_backlog)
        ids = [job["id"] for job in jobs]
        seconds = _BACKLOG_PATIENCE_SECONDS if is_backlog else SUMMARY_PATIENCE_SECONDS
        await tx.run("jobs.follow_derivation", ids=ids, patience=seconds * 1000)


async def add_after_backlog(tx: Transaction, job: Json, patience_seconds: float) -> None:
    await add(tx, [job])
    await tx.run("jobs.follow_backlog", id=job["id"], patience=patience_seconds * 1000)


async def is_held(tx: Transaction, job: Job) -> bool:
    """Whether this worker still has `job`. If so, it keeps it until `tx` ends."""
    return bool(await tx.run("jobs.still_held", id=job.id, token=job.token))


async def due_kinds(graph: Graph, kinds: Iterable[Kind]) -> list[Kind]:
    return [row["kind"] for row in await graph.read("jobs.due_kinds", kinds=list(kinds))]


async def claim(
    graph: Graph,
    kind: Kind,
    lease_seconds: float,
    after: str = "",
    busy: Sequence[object] = (),
    skipped: Iterable[str] = (),
) -> Job | None:
    """The oldest job of the next workspace `after` that one, in a session not `busy` if it can."""
    choice = {"after": after, "busy": busy, "looked_at": _LOOKED_AT if busy else 1}
    choice["skipped"] = [*skipped]
    while rows := await graph.write(
        "jobs.claim", kind=kind, token=new_id(), lease=lease_seconds * 1000, **choice
    ):
        if rows[0]["free"]:
            return Job.of(rows[0]["job"])
    return None


async def renew(graph: Graph, job: Job, lease_seconds: float) -> bool:
    """Whether this worker still has `job`."""
    lease = lease_seconds * 1000
    return bool(await graph.write("jobs.renew", id=job.id, token=job.token, lease=lease))


async def finish(graph: Graph, job: Job, *results: Result | None) -> None:
    """Write `results` and end the job together, or neither if the lease has passed to another."""
    await graph.writing(partial(_end, "jobs.finish", job, None, results))


async def postpone(graph: Graph, job: Job, seconds: float, error: str) -> None:
    await graph.write(
        "jobs.postpone", id=job.id, token=job.token, delay=seconds * 1000, error=error
    )


async def release(graph: Graph, job: Job) -> None:
    """Hand back a job that was not tried to the end. It goes to the front."""
    await graph.write("jobs.release", id=job.id, token=job.token)


async def fail(graph: Graph, job: Job, error: str, *results: Result | None) -> None:
    await graph.writing(partial(_end, "jobs.fail", job, error, results))


async def _end(
    how: str, job: Job, error: str | None, results: Sequence[Result | None], tx: Transaction
) -> None:
    if await tx.run(how, id=job.id, token=job.token, error=error):
        for result in filter(None, results):
            await result(tx)


async def retry_failed(graph: Graph, workspace: Workspace) -> int:
    [row] = await graph.write("jobs.retry_failed", workspace=workspace.uid)
    return int(row["retried"])


async def has_same_dream(tx: Transaction, job: Json) -> bool:
    return bool(await tx.run("jobs.same_dream", workspace=job["workspace"], details=job["details"]))


async def withdraw(job: str, tx: Transaction) -> None:
    """For one that names a deleted peer, and so must not be kept as finished."""
    await tx.run("jobs.withdraw", id=job)
